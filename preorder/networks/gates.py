"""The networks' gates, in plain arithmetic that vectorizes and rounds alike in every lane."""

import numpy as np

from preorder.core.compiled import hot, inline

_HALF, _ONE = np.float32(0.5), np.float32(1)
# Seven terms of Lambert's continued fraction for tanh, which stay within 0.0001 of it up to here.
_SATURATION = np.float32(4.97)
_NUMERATOR = tuple(np.array([135135, 17325, 378, 1], np.float32))
_DENOMINATOR = tuple(np.array([135135, 62370, 3150, 28], np.float32))


@hot
def advance_cells(
    driven: np.ndarray,
    rows: np.ndarray,
    feedback: np.ndarray,
    cells: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """One step of an LSTM, for sequences whose inputs gave those rows of `driven`.

    A row of it and of `feedback` has PyTorch's four blocks. `feedback` is overwritten.
    """
    size = cells.shape[1]
    for row in range(len(rows)):
        blocks, drive, cell, output = feedback[row], driven[rows[row]], cells[row], outputs[row]
        for unit in range(4 * size):
            blocks[unit] += drive[unit]
        admit, keep = blocks[:size], blocks[size:]
        news, show = blocks[2 * size :], blocks[3 * size :]
        for unit in range(size):
            cell[unit] = _sigmoid(keep[unit]) * cell[unit]
        for unit in range(size):
            cell[unit] += _sigmoid(admit[unit]) * _tanh(news[unit])
        for unit in range(size):
            output[unit] = _sigmoid(show[unit]) * _tanh(cell[unit])


@hot
def add_gated(totals: np.ndarray, gates: np.ndarray, values: np.ndarray, rows: np.ndarray) -> None:
    """Each total takes the gate and the value that its entry of `rows` names."""
    for place in range(len(totals)):
        total, gate, value = totals[place], gates[rows[place]], values[rows[place]]
        for unit in range(len(total)):
            total[unit] += _sigmoid(gate[unit]) * _tanh(value[unit])


@hot
def scale_by_sigmoid(values: np.ndarray, gates: np.ndarray) -> None:
    """`gates` has one column."""
    for row in range(len(values)):
        scale = _sigmoid(gates[row, 0])
        for unit in range(values.shape[1]):
            values[row, unit] *= scale


@inline
def _tanh(x: np.float32) -> np.float32:
    x = _SATURATION if x > _SATURATION else x
    x = -_SATURATION if x < -_SATURATION else x
    return x * _cubic(_NUMERATOR, x * x) / _cubic(_DENOMINATOR, x * x)


@inline
def _cubic(terms: tuple[np.float32, ...], x: np.float32) -> np.float32:
    return terms[0] + x * (terms[1] + x * (terms[2] + x * terms[3]))


@inline
def _sigmoid(x: np.float32) -> np.float32:
    return _HALF * (_ONE + _tanh(_HALF * x))
