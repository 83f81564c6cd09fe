import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('corpus', '0001_initial'),
        ('workspace', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('summaries', 'summaries'), ('keyphrases', 'keyphrases'), ('boundaries', 'boundaries'), ('teasers', 'teasers')], max_length=20)),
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
    ]
