import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspace', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Recording',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200)),
                ('title', models.TextField()),
                ('description', models.TextField(blank=True)),
                ('group', models.CharField(blank=True, max_length=200)),
                ('declared_split', models.CharField(blank=True, choices=[('train', 'train'), ('validation', 'validation'), ('test', 'test')], max_length=20)),
                ('language', models.CharField(max_length=20)),
                ('source_url', models.TextField(blank=True)),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('duration_ms', models.BigIntegerField()),
                ('utterance_count', models.PositiveIntegerField()),
                ('estimated_count', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('fingerprint', models.CharField(max_length=64)),
                ('transcribed_by', models.CharField(blank=True, max_length=200)),
                ('media_name', models.TextField(blank=True)),
                ('media', models.FileField(blank=True, upload_to='')),
                ('media_path', models.TextField(blank=True)),
                ('media_kind', models.CharField(blank=True, choices=[('audio', 'Audio'), ('video', 'Video'), ('youtube', 'Youtube')], max_length=20)),
                ('source_file', models.TextField(blank=True)),
                ('had_suggestions', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recordings', to='workspace.project')),
            ],
        ),
        migrations.CreateModel(
            name='DescriptionMeasures',
            fields=[
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='measures', serialize=False, to='corpus.recording')),
                ('digest', models.CharField(max_length=64)),
                ('description', models.TextField()),
                ('transcript_tokens', models.PositiveIntegerField()),
                ('description_tokens', models.PositiveIntegerField()),
                ('length_ratio', models.FloatField()),
                ('coverage', models.FloatField()),
                ('density', models.FloatField()),
                ('shared_bigrams', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='RecognisedTranscript',
            fields=[
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='recognised', serialize=False, to='corpus.recording')),
                ('recognised_by', models.CharField(blank=True, max_length=200)),
                ('utterances', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='RecordingWords',
            fields=[
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='words', serialize=False, to='corpus.recording')),
                ('title', models.TextField()),
                ('description', models.TextField()),
                ('transcript', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Stream',
            fields=[
                ('recording', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='stream', serialize=False, to='corpus.recording')),
                ('closed_until_ms', models.BigIntegerField(default=0)),
                ('utterances', models.BinaryField(default=b'[]')),
            ],
        ),
        migrations.CreateModel(
            name='Clip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('start_ms', models.BigIntegerField()),
                ('duration_ms', models.PositiveIntegerField()),
                ('last_end_ms', models.BigIntegerField()),
                ('word_count', models.PositiveIntegerField()),
                ('utterance_count', models.PositiveIntegerField()),
                ('speech_ms', models.BigIntegerField()),
                ('utterances', models.BinaryField()),
                ('recording', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='clips', to='corpus.recording')),
            ],
        ),
        migrations.CreateModel(
            name='SplitPlan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rule', models.JSONField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='split_plans', to='workspace.project')),
            ],
        ),
        migrations.CreateModel(
            name='Placement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('split', models.CharField(choices=[('train', 'train'), ('validation', 'validation'), ('test', 'test')], max_length=20)),
                ('recording', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='placements', to='corpus.recording')),
                ('plan', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='placements', to='corpus.splitplan')),
            ],
        ),
        migrations.AddConstraint(
            model_name='recording',
            constraint=models.UniqueConstraint(fields=('project', 'key'), name='one_recording_a_key'),
        ),
        migrations.AddIndex(
            model_name='clip',
            index=models.Index(fields=['recording', 'number', 'duration_ms', 'word_count', 'utterance_count'], name='clip_sizes'),
        ),
        migrations.AddConstraint(
            model_name='clip',
            constraint=models.UniqueConstraint(fields=('recording', 'number'), name='one_clip_a_number'),
        ),
        migrations.AddConstraint(
            model_name='placement',
            constraint=models.UniqueConstraint(fields=('plan', 'recording'), name='one_split_a_recording'),
        ),
    ]
