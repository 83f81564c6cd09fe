from workspace.models.jobs import *
from workspace.models.people import *
