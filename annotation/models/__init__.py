from annotation.models.hierarchies import *
from annotation.models.judging import *
from annotation.models.labelling import *
from annotation.models.pay import *
from annotation.models.previews import *
from annotation.models.quality import *
from annotation.models.releases import *
from annotation.models.suggestions import *
