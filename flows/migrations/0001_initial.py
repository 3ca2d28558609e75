import django.db.models.deletion
from django.db import migrations, models

import flows.models.file
import flows.models.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("flow_key", models.CharField(max_length=100)),
                ("preview", models.BooleanField()),
                ("author_plays_model", models.BooleanField()),
                ("status", models.CharField(max_length=10)),
                (
                    "turn",
                    models.CharField(help_text="The ticket of the input that began the latest turn.", max_length=64),
                ),
                ("seq", models.BigIntegerField(help_text="The last event.")),
                ("state", models.TextField()),
                ("created_at", models.FloatField()),
                ("updated_at", models.FloatField()),
                ("owner", models.CharField(help_text="The process that drives it, if any.", max_length=100)),
                (
                    "fence",
                    models.BigIntegerField(help_text="Grows with each claim, so that a former owner cannot write."),
                ),
                (
                    "wake_at",
                    models.FloatField(help_text="When the lease lapses or, with no owner, a timer is due.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Integration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("kind", models.CharField(max_length=30)),
                ("config", models.TextField(help_text="Its settings but the secrets.")),
                ("secret_paths", models.JSONField(default=list)),
                ("sealed", models.TextField(help_text="The secrets by dotted path, encrypted with the secret key.")),
            ],
        ),
        migrations.CreateModel(
            name="HistoryItem",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "conversation",
                        "strand",
                        "position",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("strand", models.CharField(max_length=20)),
                ("position", models.IntegerField()),
                ("body", models.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "conversation", "turn", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("turn", models.CharField(max_length=64)),
                ("seq", models.BigIntegerField()),
                ("body", models.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "conversation", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seq", models.BigIntegerField()),
                ("input", models.TextField()),
                ("events", models.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=255)),
                ("type", models.CharField(max_length=255)),
                ("size", models.BigIntegerField()),
                ("content", models.FileField(upload_to=flows.models.file.storage_name)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="flows.conversation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigIntegerField(default=flows.models.ids.new_number, primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=100)),
                ("number", models.IntegerField(null=True)),
                ("document", models.TextField()),
                ("digest", models.CharField(db_index=True, max_length=64)),
                (
                    "subflows",
                    models.JSONField(default=dict, help_text="The version that each called flow had at publishing."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("key", "number"), name="one_version_a_number")],
            },
        ),
        migrations.CreateModel(
            name="Flow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100, unique=True)),
                ("draft", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("archived", models.BooleanField(default=False)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("name", models.TextField()),
                ("description", models.TextField()),
                ("step_count", models.IntegerField()),
                (
                    "published",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="flows.version"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="conversation",
            name="version",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="flows.version"
            ),
        ),
        migrations.CreateModel(
            name="InboxItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ticket", models.CharField(max_length=64)),
                ("input", models.TextField()),
                ("urgent", models.BooleanField(help_text="Read at once, and not when the running turn is over.")),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("conversation", "ticket"), name="one_item_a_ticket")],
            },
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("wake_at__isnull", False)), fields=["wake_at"], name="conversation_due"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["flow_key", "preview", "id"], name="conversation_by_flow"),
        ),
    ]
