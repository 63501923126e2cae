# The public API. Type checkers read it here, and so does `__init__.py`, to load each name on first use.
from .api.build import build as build
from .api.export import export as export
from .api.flipflops import export_flipflop as export_flipflop
from .api.flipflops import plot_flipflop as plot_flipflop
from .api.flipflops import simulate_flipflop as simulate_flipflop
from .api.predict import predict as predict
from .api.quantize import quantize as quantize
from .api.reload import reload as reload
from .api.rules import show_rules as show_rules
from .api.study import study as study
from .api.synth import synth as synth
from .api.train import train as train
from .api.tune import tune as tune
from .api.verify import verify as verify
from .backends.gateware.components import component as component
from .boards.client import BoardClient as BoardClient
from .compile.uniform.flipflops import quantize_flipflop as quantize_flipflop
from .data.tables import read_table as read_table
from .documents import load as load
from .documents import save as save
from .errors import F3hwError as F3hwError
from .fuzzy.flipflops import flipflop as flipflop
from .fuzzy.neurons import neuron as neuron
from .fuzzy.norms import norm as norm
from .fuzzy.operations import alpha_cut as alpha_cut
from .fuzzy.operations import complement as complement
from .fuzzy.operations import compose as compose
from .fuzzy.sets import fuzzy_set as fuzzy_set
from .models.rules.written import rule_base as rule_base
from .training.estimators import F3NNClassifier as F3NNClassifier
from .training.estimators import F3NNRegressor as F3NNRegressor
from .training.estimators import RuleBaseClassifier as RuleBaseClassifier
from .training.estimators import RuleBaseRegressor as RuleBaseRegressor

__version__: str
