"""Write golden.json: mel bands and MFCCs of a stretch of austen.wav, by SciPy.

Run it from this folder. It works in double precision from the definitions in
the package's documentation, and shares no code with the package.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal
from scipy.io import wavfile

Array = NDArray[np.float64]

RATE = 16000
START, END = 8000, 11200
BAND_HOP = 400


def mel_bands(samples: Array, hop: int, length: int, size: int, bands: int) -> Array:
    """Return a row of band powers for each frame."""
    frames = -(-len(samples) // hop)
    emphasised = signal.lfilter([1, -1], 1, np.pad(samples, length))
    _, _, density = signal.spectrogram(
        emphasised[length + hop // 2 - length // 2 :],
        fs=RATE,
        window=signal.get_window("hann", length),
        noverlap=length - 1,
        nfft=size,
        detrend=False,
    )
    power = density.T[::hop][:frames] * RATE / size
    low, high = 2595 * np.log10(1 + np.array([50, 7800]) / 700)
    corners = 700 * (10 ** (np.linspace(low, high, bands + 2) / 2595) - 1)
    hz = fft.rfftfreq(size, 1 / RATE)
    filters = [np.interp(hz, corners[b : b + 3], [0, 1, 0]) for b in range(bands)]
    return power @ np.transpose(filters)


def slopes(rows: Array) -> Array:
    """Fit a line to five rows around each."""
    return signal.savgol_filter(rows, 5, 1, deriv=1, axis=0, mode="nearest")


def mfcc(samples: Array) -> Array:
    """Return 13 cepstra and their two differences for each 10 ms."""
    power = mel_bands(samples, 160, 400, 512, 40)
    cepstra = fft.dct(np.log(power + 1e-6 * power.mean()), norm="ortho")[:, :13]
    cepstra -= cepstra.mean(axis=0)
    return np.hstack([cepstra, slopes(cepstra), slopes(slopes(cepstra))])


def main() -> None:
    """Write the file."""
    samples = wavfile.read("../../testdata/austen.wav")[1][START:END] / 32768
    wide = mel_bands(samples, BAND_HOP, 400, 512, 40)
    short = mel_bands(samples, BAND_HOP, 128, 128, 16)
    golden = {
        "start": START,
        "end": END,
        "bandHop": BAND_HOP,
        "logBands": np.log(np.hstack([wide, short])).round(4).ravel().tolist(),
        "mfcc": mfcc(samples).round(4).ravel().tolist(),
    }
    Path("golden.json").write_text(json.dumps(golden) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
