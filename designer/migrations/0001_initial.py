from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("username", models.CharField(max_length=150, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("operator", "Operator"),
                            ("author", "Author"),
                            ("admin", "Admin"),
                        ],
                        default="viewer",
                        max_length=10,
                    ),
                ),
                ("groups", models.JSONField(default=list, help_text="Names that tasks can be assigned to.")),
                ("email", models.CharField(default="", max_length=320)),
                ("is_active", models.BooleanField(default=True)),
                ("deactivations", models.IntegerField(default=0)),
                (
                    "link_digest",
                    models.CharField(
                        help_text="Of a link that sets the password.", max_length=64, null=True, unique=True
                    ),
                ),
                ("link_expires_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("operator", "Operator"),
                            ("author", "Author"),
                            ("admin", "Admin"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="The key itself is shown once and not kept.", max_length=64, unique=True
                    ),
                ),
                ("ending", models.CharField(default="", help_text="To tell keys apart.", max_length=4)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("counter", models.CharField(db_index=True, help_text="What it counts against.", max_length=120)),
                ("at", models.FloatField(db_index=True)),
            ],
        ),
    ]
