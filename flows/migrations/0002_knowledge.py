import django.db.models.deletion
from django.db import migrations, models

import flows.models.ids


class Migration(migrations.Migration):
    dependencies = [
        ("flows", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("base_id", models.CharField(max_length=32)),
                (
                    "file",
                    models.FileField(db_index=True, help_text="Empty until a URL has been fetched.", upload_to=""),
                ),
                ("name", models.CharField(default="", max_length=255)),
                ("type", models.CharField(default="", max_length=255)),
                ("charset", models.CharField(default="", max_length=40)),
                ("size", models.BigIntegerField(default=0)),
                ("title", models.TextField(default="")),
                ("indexed", models.IntegerField(default=0)),
                ("total", models.IntegerField(default=0, help_text="How many passages it will have.")),
            ],
        ),
        migrations.CreateModel(
            name="KnowledgeBase",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("description", models.TextField(default="")),
                (
                    "embeddings",
                    models.CharField(
                        default="", help_text="An integration. Empty for the local model.", max_length=100
                    ),
                ),
                ("model", models.TextField(default="", help_text="What made its vectors, once it has any.")),
                (
                    "sample",
                    models.CharField(
                        default="", help_text="For an example's base, a digest of its files.", max_length=64
                    ),
                ),
                (
                    "revision",
                    models.CharField(
                        default=flows.models.ids.new_id,
                        help_text="Changes with what a search would find.",
                        max_length=32,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BackgroundJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=50)),
                ("subject", models.CharField(help_text="The id of what it works on.", max_length=100)),
                ("claim", models.CharField(help_text="The token of the run that holds it, if any.", max_length=32)),
                (
                    "due_at",
                    models.FloatField(
                        db_index=True, help_text="When it was asked for or, while held, when the claim lapses."
                    ),
                ),
                ("attempts", models.IntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="one_job_a_subject")],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("name", models.TextField(help_text="Its file's name, or its URL.")),
                ("is_url", models.BooleanField()),
                ("status", models.CharField(max_length=10)),
                ("reason", models.TextField(default="", help_text="Why it failed.")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "latest",
                    models.ForeignKey(
                        help_text="Goes live once it is whole.",
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="flows.edition",
                    ),
                ),
                (
                    "live",
                    models.ForeignKey(
                        help_text="What is searched.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="flows.edition",
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="flows.knowledgebase",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("base", "name"), name="one_document_a_name")],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "edition", "position", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("position", models.IntegerField()),
                (
                    "key",
                    models.CharField(
                        help_text="From its words, so that a citation outlives the edition.", max_length=16
                    ),
                ),
                ("page", models.IntegerField(null=True)),
                ("row", models.IntegerField(null=True)),
                ("terms", models.BinaryField(help_text="A 32-bit hash of each keyword.")),
                ("vector", models.BinaryField(help_text="Its embedding, a byte a dimension.")),
                ("heading", models.TextField()),
                ("text", models.TextField()),
                (
                    "edition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="flows.edition",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["edition", "key"], name="passage_by_key")],
            },
        ),
    ]
