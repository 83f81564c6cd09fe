import annotation.models.judging
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('workspace', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shared', models.BooleanField()),
                ('overlap', models.PositiveIntegerField()),
                ('taken', models.PositiveIntegerField(default=0)),
                ('labelled', models.PositiveIntegerField(default=0)),
                ('reopened', models.BooleanField(default=False)),
                ('set_aside', models.BooleanField(default=False)),
                ('is_gold', models.BooleanField(default=False)),
                ('place', models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Queue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(max_length=30)),
                ('filters', models.JSONField()),
                ('rules', models.JSONField()),
                ('overlap', models.PositiveIntegerField(null=True)),
                ('sample', models.FloatField()),
                ('seed', models.PositiveIntegerField()),
                ('lease_minutes', models.PositiveIntegerField()),
                ('all_annotators', models.BooleanField()),
                ('apart', models.BooleanField(default=True)),
                ('beside_judges', models.BooleanField(default=False)),
                ('shared_among', models.JSONField(default=list)),
                ('paused', models.BooleanField(default=False)),
                ('guideline_version', models.PositiveIntegerField(default=0)),
                ('review_share', models.FloatField(default=0)),
                ('review_first', models.PositiveIntegerField(default=0)),
                ('gold_rate', models.FloatField(default=0)),
                ('scattered', models.BooleanField(default=False)),
                ('screened', models.BooleanField(default=False)),
                ('pass_score', models.FloatField(null=True)),
                ('suggests', models.BooleanField(default=False)),
                ('by_doubt', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('pool', models.ManyToManyField(related_name='pooled_queues', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='queues', to='workspace.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('open', 'Open'), ('lapsed', 'Lapsed'), ('submitted', 'Submitted'), ('skipped', 'Skipped'), ('rejected', 'Rejected')], default='open', max_length=20)),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('gold', 'Gold'), ('practice', 'Practice'), ('qualification', 'Qualification')], default='work', max_length=20)),
                ('has_feedback', models.BooleanField(default=False)),
                ('claimed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('lease_until', models.DateTimeField()),
                ('draft', models.JSONField(null=True)),
                ('draft_version', models.PositiveIntegerField(default=0)),
                ('active_ms', models.BigIntegerField(default=0)),
                ('reported_ms', models.BigIntegerField(default=0)),
                ('clock_mark_ms', models.BigIntegerField(default=0)),
                ('place', models.BigIntegerField(null=True)),
                ('skip_reason', models.CharField(blank=True, choices=[('media', 'The media does not play'), ('transcript', 'The transcript is unusable'), ('language', 'Another language'), ('unsure', 'Unsure how to label it'), ('other', 'Another reason')], max_length=20)),
                ('skip_note', models.TextField(blank=True)),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Hierarchy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('content', models.JSONField()),
                ('made_by', models.CharField(max_length=200)),
                ('settings', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='hierarchies', to='workspace.project')),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='hierarchies', to='corpus.recording')),
            ],
            options={
                'verbose_name': 'hierarchical summary',
                'verbose_name_plural': 'hierarchical summaries',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('annotator', models.CharField(max_length=200)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('current', models.BooleanField(default=True)),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('gold', 'Gold'), ('practice', 'Practice'), ('qualification', 'Qualification')], default='work', max_length=20)),
                ('status', models.CharField(choices=[('accepted', 'Accepted'), ('pending', 'Waits for review'), ('rejected', 'Rejected')], default='accepted', max_length=20)),
                ('independent', models.BooleanField(default=True)),
                ('adjudicated', models.BooleanField(default=False)),
                ('score', models.FloatField(null=True)),
                ('content', models.JSONField()),
                ('figures', models.JSONField()),
                ('first_stored_at', models.DateTimeField()),
                ('submitted_at', models.DateTimeField()),
                ('active_ms', models.BigIntegerField(default=0)),
                ('guideline_version', models.PositiveIntegerField(null=True)),
                ('suggestion_shown', models.BooleanField(default=False)),
                ('model_made', models.BooleanField(default=False)),
                ('imported_basis', models.JSONField(null=True)),
                ('assignment', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='labels', to='annotation.assignment')),
                ('clip', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='labels', to='corpus.clip')),
                ('edited_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='workspace.project')),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='labels', to='corpus.recording')),
            ],
        ),
        migrations.CreateModel(
            name='Lineup',
            fields=[
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='lineup', serialize=False, to='annotation.task')),
                ('summaries', models.JSONField(default=list)),
                ('seed', models.BigIntegerField(default=annotation.models.judging._secret_seed)),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('content', models.JSONField()),
                ('figures', models.JSONField()),
                ('made_by', models.CharField(max_length=200)),
                ('edition', models.CharField(max_length=100)),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion', serialize=False, to='annotation.task')),
                ('priority', models.FloatField(null=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='task',
            name='basis',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.label'),
        ),
        migrations.AddField(
            model_name='task',
            name='clip',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='corpus.clip'),
        ),
        migrations.AddField(
            model_name='task',
            name='recording',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='corpus.recording'),
        ),
        migrations.CreateModel(
            name='Gold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('gold', 'Gold'), ('practice', 'Practice'), ('qualification', 'Qualification')], max_length=20)),
                ('explanation', models.TextField(blank=True)),
                ('retired', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('label', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.label')),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='gold', to='annotation.task')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='task',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.task'),
        ),
        migrations.CreateModel(
            name='Previewer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(choices=[('extracts', 'Extracts'), ('chapters', 'Chapters')], max_length=20)),
                ('run', models.PositiveBigIntegerField()),
                ('name', models.CharField(max_length=100)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='previewer', to='workspace.job')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='previewers', to='workspace.project')),
            ],
        ),
        migrations.CreateModel(
            name='PredictedExtract',
            fields=[
                ('clip', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='predicted', serialize=False, to='corpus.clip')),
                ('extract', models.JSONField()),
                ('previewer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='extracts', to='annotation.previewer')),
            ],
        ),
        migrations.CreateModel(
            name='PredictedChapters',
            fields=[
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='predicted', serialize=False, to='corpus.recording')),
                ('digest', models.CharField(max_length=64)),
                ('segments', models.JSONField()),
                ('previewer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chapters', to='annotation.previewer')),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('topic', models.CharField(choices=[('question', 'Question'), ('media', 'Broken media'), ('transcript', 'Bad transcript')], max_length=20)),
                ('text', models.TextField(blank=True)),
                ('utterance', models.PositiveIntegerField(null=True)),
                ('asked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('answer', models.TextField(blank=True)),
                ('answered_at', models.DateTimeField(null=True)),
                ('dropped', models.BooleanField(default=False)),
                ('answered_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='annotation.assignment')),
            ],
        ),
        migrations.AddField(
            model_name='task',
            name='queue',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='annotation.queue'),
        ),
        migrations.CreateModel(
            name='Offer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.JSONField()),
                ('figures', models.JSONField()),
                ('made_by', models.CharField(max_length=200)),
                ('edition', models.CharField(max_length=100)),
                ('kind', models.CharField(max_length=30)),
                ('shown', models.BooleanField()),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('clip', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.clip')),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='offers', to='corpus.recording')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('queue', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='offers', to='annotation.queue')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('subject', models.CharField(max_length=200)),
                ('text', models.TextField(blank=True)),
                ('sent_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('read', models.BooleanField(default=False)),
                ('assignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.assignment')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspace.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='messages', to=settings.AUTH_USER_MODEL)),
                ('queue', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.queue')),
            ],
        ),
        migrations.CreateModel(
            name='GuidelinesRead',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('queue', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.queue')),
            ],
        ),
        migrations.CreateModel(
            name='Guidelines',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('markdown', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('queue', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guidelines', to='annotation.queue')),
            ],
        ),
        migrations.CreateModel(
            name='Budget',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('amount', models.DecimalField(decimal_places=4, max_digits=15)),
                ('currency', models.CharField(max_length=3)),
                ('pauses', models.BooleanField()),
                ('countdown', models.DecimalField(decimal_places=6, max_digits=15, null=True)),
                ('queue', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='budget', to='annotation.queue')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='queue',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.queue'),
        ),
        migrations.CreateModel(
            name='Admission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('decision', models.CharField(choices=[('waiting', 'Waits for a decision'), ('admitted', 'Admitted'), ('refused', 'Not admitted')], max_length=20)),
                ('decided_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='admissions', to=settings.AUTH_USER_MODEL)),
                ('queue', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='admissions', to='annotation.queue')),
            ],
        ),
        migrations.CreateModel(
            name='Rate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('unit', models.CharField(choices=[('label', 'label'), ('media_hour', 'hour of media'), ('active_hour', 'active hour')], max_length=20)),
                ('amount', models.DecimalField(decimal_places=4, max_digits=15)),
                ('currency', models.CharField(max_length=3)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rates', to='workspace.project')),
                ('queue', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='rates', to='annotation.queue')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='RecordingAbstract',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(max_length=200)),
                ('sentences', models.JSONField()),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='abstracts', to='corpus.recording')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('note', models.CharField(blank=True, max_length=200)),
                ('options', models.JSONField()),
                ('manifest', models.JSONField(null=True)),
                ('path', models.TextField(blank=True)),
                ('withdrawn', models.TextField(blank=True)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='release', to='workspace.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='workspace.project')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verdict', models.CharField(choices=[('accepted', 'Accepted'), ('edited', 'Edited and accepted'), ('sent_back', 'Sent back'), ('rejected', 'Rejected')], max_length=20)),
                ('comments', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('label', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='annotation.label')),
                ('reviewer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='reviews', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ReviewClaim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('until', models.DateTimeField()),
                ('label', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='review_claim', to='annotation.label')),
                ('reviewer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Share',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.task')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Statement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('since', models.DateTimeField()),
                ('until', models.DateTimeField()),
                ('closed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('lines', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='statements', to='workspace.project')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Adjustment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('amount', models.DecimalField(decimal_places=4, max_digits=15)),
                ('currency', models.CharField(max_length=3)),
                ('reason', models.CharField(max_length=100)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='adjustments', to='workspace.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('statement', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.statement')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('systems', models.JSONField()),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='workspace.job')),
                ('queue', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='study', to='annotation.queue')),
                ('release', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.release')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Suggester',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.JSONField(null=True)),
                ('segmenter', models.JSONField(null=True)),
                ('control_share', models.FloatField()),
                ('second_share', models.FloatField()),
                ('made_by', models.CharField(blank=True, max_length=200)),
                ('stale', models.BooleanField(default=True)),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='suggester', to='workspace.job')),
                ('queue', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='suggester', to='annotation.queue')),
            ],
        ),
        migrations.CreateModel(
            name='Work',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField()),
                ('labels', models.PositiveSmallIntegerField(default=0)),
                ('media_ms', models.BigIntegerField(default=0)),
                ('active_ms', models.BigIntegerField(default=0)),
                ('running_ms', models.BigIntegerField(default=0)),
                ('assignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='work', to='annotation.assignment')),
                ('queue', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='work', to='annotation.queue')),
                ('rate', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.rate')),
                ('statement', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.statement')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['project', 'id'], name='labels_in_order'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['project', 'kind'], name='labels_of_a_kind'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(condition=models.Q(('current', True), ('status', 'pending')), fields=['project', 'id'], name='review_backlog'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.UniqueConstraint(fields=('assignment', 'revision'), name='one_row_a_revision'),
        ),
        migrations.AddField(
            model_name='lineup',
            name='hierarchy',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.hierarchy'),
        ),
        migrations.AddConstraint(
            model_name='previewer',
            constraint=models.UniqueConstraint(fields=('project', 'part'), name='one_run_a_part'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('is_gold', False), ('set_aside', False), ('taken__lt', models.F('overlap'))), fields=['queue', 'id'], name='tasks_with_room'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('is_gold', False), ('set_aside', False), ('taken__lt', models.F('overlap')), ('reopened', True)), fields=['queue', 'id'], name='reopened_tasks'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('is_gold', False), ('set_aside', False), ('taken__lt', models.F('overlap')), ('place__isnull', False)), fields=['queue', 'place'], name='placed_tasks'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('is_gold', False), ('set_aside', False), ('taken__lt', models.F('overlap')), ('place__isnull', False), ('reopened', True)), fields=['queue', 'place'], name='reopened_places'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('queue', 'clip'), name='one_task_a_clip'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(condition=models.Q(('clip', None)), fields=('queue', 'recording'), name='one_task_a_recording'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(('taken__lte', models.F('overlap'))), name='overlap_is_never_exceeded'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(('labelled__lte', models.F('taken'))), name='every_label_holds_a_slot'),
        ),
        migrations.AddConstraint(
            model_name='guidelinesread',
            constraint=models.UniqueConstraint(fields=('queue', 'user'), name='one_reading_a_person'),
        ),
        migrations.AddConstraint(
            model_name='guidelines',
            constraint=models.UniqueConstraint(fields=('queue', 'version'), name='one_text_a_version'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['user', 'queue', 'task'], name='how_far_a_person_is'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('place__isnull', False)), fields=['user', 'queue', 'place'], name='furthest_place'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['queue', 'status', 'user'], name='assignments_by_status'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('task', 'user'), name='one_assignment_a_person'),
        ),
        migrations.AddConstraint(
            model_name='admission',
            constraint=models.UniqueConstraint(fields=('queue', 'user'), name='one_admission_a_person'),
        ),
        migrations.AddConstraint(
            model_name='recordingabstract',
            constraint=models.UniqueConstraint(fields=('recording', 'annotator'), name='one_abstract_a_person'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_release_a_number'),
        ),
        migrations.AddConstraint(
            model_name='share',
            constraint=models.UniqueConstraint(fields=('task', 'user'), name='one_share_a_person'),
        ),
        migrations.AddConstraint(
            model_name='statement',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_statement_a_number'),
        ),
        migrations.AddIndex(
            model_name='work',
            index=models.Index(fields=['user', 'id'], name='work_of_a_person'),
        ),
        migrations.AddConstraint(
            model_name='work',
            constraint=models.UniqueConstraint(condition=models.Q(('labels', 1)), fields=('assignment',), name='a_label_is_paid_once'),
        ),
    ]
