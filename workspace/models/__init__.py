from workspace.models.audit import *
from workspace.models.installation import *
from workspace.models.jobs import *
from workspace.models.people import *
