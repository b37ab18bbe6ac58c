"""Turns a network's linear layers into eight-bit ones, for a CPU.

Rounded as they stand, twelve layers drift far from what they were trained to say: a few features are a
hundred times the others, and leave those only a step or two. So each layer first sees a sample, and is
rewritten to take inputs that are centred and of like size.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn

SAMPLE = (
    "AÇÃO DECLARATÓRIA DE INEXISTÊNCIA DE DÉBITO, com pedido de tutela de urgência. A parte autora narra "
    "que, em 12/03/2021, contratou com a ré um plano de telefonia por R$ 89,90 mensais e que, embora tenha "
    "pago todas as faturas, teve o nome inscrito em cadastro de inadimplentes. Procurou a empresa três "
    "vezes, sem resposta. Em outra demanda, o trabalhador alega que foi dispensado sem justa causa e não "
    "recebeu as verbas rescisórias, as horas extras nem o adicional de insalubridade. O segurado, por sua "
    "vez, afirma estar incapacitado desde o acidente, mas o INSS indeferiu o benefício (fls. 23/25). O "
    "locador pretende o despejo do imóvel e a cobrança dos aluguéis vencidos; a Fazenda do Estado executa "
    "dívida de ICMS; a mãe pede alimentos e a guarda dos filhos menores. Nos termos do artigo 186 do Código "
    "Civil e do artigo 14 do Código de Defesa do Consumidor, quem causa dano a outrem fica obrigado a "
    "repará-lo. Diante do exposto, requer: a) a citação do réu para, querendo, contestar; b) a procedência "
    "do pedido, com a condenação ao pagamento de indenização por danos morais e materiais, juros, correção "
    "monetária, custas e honorários advocatícios. Dá-se à causa o valor de R$ 15.000,00."
)
"""Made up. It is the same for every model, so that rounding holds nothing of a court's cases."""

_LARGEST_WEIGHT = 63
"""Without VNNI, two products are added in sixteen bits, so one side gives up a bit. Inputs need it more."""
_SHARE_MOVED_TO_WEIGHTS = 0.6
_LEAST_SPREAD = 0.5


class Rounded(nn.Module):
    def __init__(self, exact: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        centre = inputs.mean(0)
        reach = (inputs - centre).abs().amax(0) + 1e-6
        spread = (reach / reach.median()).clamp(min=_LEAST_SPREAD) ** _SHARE_MOVED_TO_WEIGHTS
        self._gain, self._shift = 1 / spread, -centre / spread
        weight = exact.weight * spread
        steps = weight.abs().amax(1) / _LARGEST_WEIGHT + 1e-12
        with warnings.catch_warnings(action="ignore"):  # torch plans to move this to a package of its own.
            rounded = torch.quantize_per_channel(
                weight, steps, torch.zeros_like(steps).long(), 0, torch.qint8
            )
            self._packed = torch.ops.quantized.linear_prepack(rounded, exact(centre))

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.quantized.linear_dynamic(
            torch.addcmul(self._shift, inputs, self._gain), self._packed, reduce_range=False
        )
        return outputs


@torch.no_grad()
def round_layers(body: nn.Module, read_sample: Callable[[], object]) -> None:
    seen: defaultdict[nn.Module, list[Tensor]] = defaultdict(list)
    linear = {name: layer for name, layer in body.named_modules() if type(layer) is nn.Linear}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, given: seen[layer].append(given[0].flatten(0, -2)))
        for layer in linear.values()
    ]
    read_sample()
    for hook in hooks:
        hook.remove()
    for name, layer in linear.items():
        if layer in seen:
            body.set_submodule(name, Rounded(layer, torch.cat(seen.pop(layer))))
