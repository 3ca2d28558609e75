import django.db.models.deletion
from django.db import migrations, models

import flows.models.file
import flows.models.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                (
                    "counter",
                    models.CharField(
                        help_text="A digest, so that no address is stored.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("used", models.BigIntegerField(default=0)),
                ("until", models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("actor", models.CharField(max_length=150)),
                ("actor_is_key", models.BooleanField()),
                ("action", models.CharField(help_text="Such as `task.approved` or `flow.published`.", max_length=50)),
                ("subject", models.CharField(db_index=True, max_length=150)),
                ("details", models.TextField()),
            ],
        ),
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
                (
                    "source",
                    models.CharField(
                        default="api", help_text="The way in, such as `api`, `preview` or `evaluation`.", max_length=12
                    ),
                ),
                ("environment", models.CharField(default="", max_length=50)),
                (
                    "bindings",
                    models.TextField(db_default="", help_text="Its environment's, as they were when it started."),
                ),
                (
                    "user",
                    models.CharField(default="", help_text="The customer, if the way in names one.", max_length=200),
                ),
                ("forked_from", models.CharField(default="", max_length=32)),
                (
                    "title",
                    models.CharField(db_default="", help_text="The start of the user's first message.", max_length=200),
                ),
                ("last_step", models.TextField(db_default="", help_text="The last that was entered in its own flow.")),
                ("turns", models.IntegerField(db_default=0)),
                ("errors", models.IntegerField(db_default=0)),
                ("goals", models.IntegerField(db_default=0)),
                ("handoffs", models.IntegerField(db_default=0)),
                ("tokens", models.BigIntegerField(db_default=0)),
                ("cost", models.FloatField(db_default=0)),
                ("seconds", models.FloatField(db_default=0, help_text="Of work, without waiting.")),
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
            name="Environment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=50, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="EvaluationRun",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("flow_key", models.CharField(max_length=100)),
                ("set_name", models.CharField(max_length=100)),
                ("set_digest", models.CharField(max_length=64)),
                ("cases", models.TextField(help_text="The set as it ran, as JSON.")),
                (
                    "model",
                    models.CharField(
                        default="", help_text="An integration in place of the flow's models.", max_length=100
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        default="server", help_text="Or `command`, or `gaps` for proposed cases.", max_length=10
                    ),
                ),
                (
                    "gaps",
                    models.TextField(default="", help_text="The coverage that its cases were proposed for, as JSON."),
                ),
                ("status", models.CharField(default="queued", max_length=10)),
                ("error", models.TextField(default="")),
                ("repeats", models.IntegerField()),
                ("total", models.IntegerField(help_text="Attempts.")),
                ("done", models.IntegerField(default=0)),
                ("passes", models.IntegerField(default=0)),
                ("author", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Integration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret_paths", models.JSONField(default=list)),
                ("sealed", models.TextField(help_text="The secrets by dotted path, encrypted with the secret key.")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("kind", models.CharField(max_length=30)),
                ("config", models.TextField(help_text="Its settings but the secrets.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="KeptPlan",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("flow_key", models.CharField(db_index=True, max_length=100)),
                ("step", models.TextField(help_text="The Plan step's id, as JSON.")),
                ("plan", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("goal", models.BinaryField(help_text="The embedding of the goal that it reached.")),
                ("preview", models.BooleanField(help_text="Unless it is pinned, only previews are then shown it.")),
                ("pinned", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
            name="Retention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("days", models.IntegerField(null=True)),
                ("preview_days", models.IntegerField(null=True)),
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
            name="Dispatch",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("kind", models.CharField(max_length=10)),
                ("content", models.TextField()),
                ("seq", models.BigIntegerField(default=0, help_text="The last message that it holds.")),
                ("status", models.CharField(default="sending", max_length=10)),
                ("attempts", models.IntegerField(default=0)),
                ("note", models.TextField(default="", help_text="Where it went, or why it did not.")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.conversation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EvaluationAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("result", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="flows.evaluationrun"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exchange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("seq", models.BigIntegerField(help_text="The last message that the client was told.")),
                (
                    "next_digest",
                    models.CharField(default="", help_text="With the message that followed, if any.", max_length=64),
                ),
                ("next_id", models.CharField(default="", help_text="That message's id.", max_length=32)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.conversation"
                    ),
                ),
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
            name="TraceExport",
            fields=[
                (
                    "integration",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="flows.integration",
                    ),
                ),
                ("since", models.FloatField(help_text="When it was connected. Earlier turns are not sent.")),
                ("cursor", models.FloatField(help_text="The `updated_at` of the last conversation that was sent.")),
                ("spans", models.BigIntegerField(default=0)),
                ("sent_at", models.FloatField(null=True)),
                ("problem", models.TextField(default="", help_text="Why its latest try failed.")),
                ("failures", models.IntegerField(default=0, help_text="In a row.")),
            ],
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "digest",
                    models.CharField(help_text="Of the flow's key and the Message-ID.", max_length=64, unique=True),
                ),
                ("envelope", models.TextField(default="", help_text="How to answer it. Empty for our own.")),
                ("at", models.FloatField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.conversation"
                    ),
                ),
            ],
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
            name="StoredSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("flow_key", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=100)),
                ("document", models.TextField(help_text="As JSON.")),
                ("digest", models.CharField(max_length=64)),
                ("case_count", models.IntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("flow_key", "name"), name="one_set_a_name")],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.CharField(
                        help_text="The conversation's id, a dash and the engine's.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("status", models.CharField(default="open", max_length=12)),
                ("assignee", models.CharField(max_length=150)),
                ("taken_by", models.CharField(max_length=150)),
                ("description", models.TextField()),
                ("outcome", models.TextField(default="{}")),
                (
                    "token",
                    models.CharField(help_text="The secret of an event's URL.", max_length=64, null=True, unique=True),
                ),
                ("created_at", models.FloatField()),
                ("expires_at", models.FloatField(null=True)),
                ("closed_at", models.FloatField(null=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="flows.conversation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.CharField(default=flows.models.ids.new_id, max_length=32, primary_key=True, serialize=False),
                ),
                ("channel", models.CharField(help_text="The name of the integration.", max_length=100)),
                ("status", models.CharField(db_index=True, default="sending", max_length=10)),
                ("attempts", models.IntegerField(default=0)),
                ("note", models.TextField(default="", help_text="Where it went, or why it did not.")),
                ("retry_at", models.FloatField(null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.task"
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
                ("author", models.CharField(default="", max_length=150)),
                ("note", models.TextField(default="")),
                (
                    "copy_of",
                    models.IntegerField(help_text="The version that it rolls back to, or republishes.", null=True),
                ),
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
                (
                    "required_sets",
                    models.JSONField(default=list, help_text="Evaluation sets that must pass before publishing."),
                ),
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
            model_name="evaluationrun",
            name="version",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="flows.version"
            ),
        ),
        migrations.CreateModel(
            name="Deployment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("environment", models.CharField(max_length=50)),
                ("bindings", models.TextField(default="")),
                (
                    "flow",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deployments",
                        to="flows.flow",
                    ),
                ),
                (
                    "version",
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
            name="Run",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="flows.conversation",
                    ),
                ),
                ("flow_key", models.CharField(max_length=100)),
                ("source", models.CharField(max_length=12)),
                (
                    "once",
                    models.CharField(
                        help_text="The same for a repeat of the same request.", max_length=64, unique=True
                    ),
                ),
                ("origin", models.TextField()),
                ("inputs", models.TextField()),
                ("callback_url", models.TextField(default="")),
                ("result", models.TextField(default="", help_text="Its outputs or its error, once it is done.")),
                ("created_at", models.FloatField()),
                ("finished_at", models.FloatField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["flow_key", "conversation"], name="run_by_flow")],
            },
        ),
        migrations.CreateModel(
            name="TokenMark",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="flows.conversation",
                    ),
                ),
                ("flow_key", models.CharField(max_length=100)),
                ("day", models.DateField()),
                ("tokens", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["flow_key", "day"], name="token_mark_by_day")],
            },
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("message", models.CharField(max_length=64)),
                ("rating", models.CharField(help_text="`up` or `down`.", max_length=4)),
                ("comment", models.TextField(default="")),
                ("at", models.FloatField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "message"), name="one_thumb_a_message")
                ],
            },
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret_paths", models.JSONField(default=list)),
                ("sealed", models.TextField(help_text="The secrets by dotted path, encrypted with the secret key.")),
                ("kind", models.CharField(max_length=30)),
                ("enabled", models.BooleanField(default=False)),
                ("enabled_at", models.FloatField(default=0)),
                ("config", models.TextField(default="{}")),
                ("cursor", models.JSONField(default=dict, help_text="How far it has got.")),
                ("problem", models.TextField(default="", help_text="Why its latest try failed.")),
                ("last_at", models.FloatField(null=True)),
                ("next_at", models.FloatField(null=True)),
                (
                    "flow",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="flows.flow",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("flow", "kind"), name="one_channel_a_kind")],
            },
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
        migrations.CreateModel(
            name="ExportMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.BigIntegerField()),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="flows.conversation"
                    ),
                ),
                (
                    "export",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="flows.traceexport",
                    ),
                ),
            ],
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
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["status", "created_at"], name="task_by_status"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("task", "channel"), name="one_delivery_a_channel"),
        ),
        migrations.AddIndex(
            model_name="evaluationrun",
            index=models.Index(fields=["flow_key", "set_name", "id"], name="evaluation_run_by_set"),
        ),
        migrations.AddConstraint(
            model_name="deployment",
            constraint=models.UniqueConstraint(fields=("flow", "environment"), name="one_deployment_an_environment"),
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
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(condition=models.Q(("owner", "")), fields=["updated_at"], name="conversation_at_rest"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("user", ""), _negated=True), fields=["user"], name="conversation_by_user"
            ),
        ),
        migrations.AddConstraint(
            model_name="exportmark",
            constraint=models.UniqueConstraint(fields=("conversation", "export"), name="one_mark_an_export"),
        ),
    ]
