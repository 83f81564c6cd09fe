import datetime
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('corpus', '0001_initial'),
        ('workspace', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('summaries', 'summaries'), ('keyphrases', 'keyphrases'), ('boundaries', 'boundaries'), ('teasers', 'teasers'), ('transcripts', 'transcripts'), ('hierarchies', 'hierarchies')], max_length=20)),
                ('table', models.CharField(max_length=20)),
                ('origin', models.CharField(choices=[('baseline', 'Baseline'), ('run', 'Run'), ('upload', 'Upload')], max_length=20)),
                ('key', models.CharField(max_length=50)),
                ('name', models.CharField(max_length=200)),
                ('merit', models.FloatField()),
                ('scores', models.JSONField()),
                ('figures', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='workspace.project')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='annotation.release')),
            ],
            options={
                'verbose_name': 'leaderboard entry',
                'ordering': ['-table', '-task', '-merit', 'id'],
            },
        ),
        migrations.CreateModel(
            name='RetrainingRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('summaries', 'summaries'), ('keyphrases', 'keyphrases'), ('boundaries', 'boundaries'), ('teasers', 'teasers'), ('transcripts', 'transcripts'), ('hierarchies', 'hierarchies')], max_length=20)),
                ('table', models.CharField(max_length=20)),
                ('model', models.CharField(max_length=50)),
                ('preset', models.CharField(max_length=50)),
                ('seed', models.PositiveIntegerField()),
                ('settings', models.JSONField()),
                ('every_labels', models.PositiveIntegerField(null=True)),
                ('every_hours', models.PositiveIntegerField(null=True)),
                ('rounds_kept', models.PositiveIntegerField(default=5)),
                ('labels_seen', models.PositiveIntegerField(default=0)),
                ('checked_at', models.DateTimeField(default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.timezone.utc))),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='retraining_rules', to='workspace.project')),
                ('set_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-table', '-task'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=50)),
                ('level', models.CharField(choices=[('paragraphs', 'paragraphs'), ('chapters', 'chapters')], max_length=20, null=True)),
                ('preset', models.CharField(max_length=50)),
                ('seed', models.PositiveIntegerField()),
                ('settings', models.JSONField()),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='run', to='workspace.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='workspace.project')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='annotation.release')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(max_length=100)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('labels', models.PositiveIntegerField(help_text='The accepted labels when it began, in all splits.')),
                ('outcome', models.CharField(blank=True, choices=[('took_over', 'Took over'), ('passed_over', 'Passed over'), ('failed', 'Failed')], db_index=True, help_text='Empty while it is under way.', max_length=20)),
                ('explanation', models.TextField(blank=True)),
                ('figure', models.CharField(blank=True, max_length=50)),
                ('score', models.JSONField(null=True)),
                ('against_score', models.JSONField(null=True)),
                ('difference', models.JSONField(null=True)),
                ('curve', models.JSONField(null=True)),
                ('job', models.ForeignKey(help_text='That of its latest step.', on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='workspace.job')),
                ('release', models.ForeignKey(help_text='Null once removed, with the run.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.release')),
                ('rule', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='models_bench.retrainingrule')),
                ('against', models.ForeignKey(help_text='The run that was current, unless removed.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='models_bench.run')),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='models_bench.run')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddField(
            model_name='retrainingrule',
            name='current',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='models_bench.run'),
        ),
        migrations.CreateModel(
            name='ScoredItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.PositiveIntegerField()),
                ('last', models.PositiveIntegerField()),
                ('figure', models.FloatField()),
                ('reference', models.JSONField()),
                ('predicted', models.JSONField()),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='models_bench.entry')),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.recording')),
            ],
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('release', 'task', 'table', 'origin', 'key'), name='one_entry_a_system'),
        ),
        migrations.AddConstraint(
            model_name='retrainingrule',
            constraint=models.UniqueConstraint(fields=('project', 'task', 'table'), name='one_rule_a_board'),
        ),
    ]
