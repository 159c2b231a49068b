"""The LSTM layers that read a sentence, in PyTorch. `layers.LstmStack` computes the same."""

from torch import Tensor, nn


class TrainedStack(nn.ModuleList):
    def __init__(self, inputs: int, hidden: int, depth: int) -> None:
        super().__init__(
            nn.LSTM(size, hidden, bidirectional=True, batch_first=True)
            for size in [inputs] + [2 * hidden] * (depth - 1)
        )

    def forward(self, states: Tensor, dropout: nn.Dropout) -> Tensor:
        for depth, layer in enumerate(self):
            outputs, _ = layer(dropout(states))
            states = states + outputs if depth else outputs
        return dropout(states)
