"""usage: reference.py MODEL [--time]

Writes austen.int16 beside itself: what `transformers` makes of the project's testdata/austen.wav,
repeated for 7 s. MODEL is openai/whisper-base, or a folder that holds it. With --time it
prints the CPU time of one window of eight seconds instead, to set beside BenchmarkEncode.
"""

import sys
import time
import wave
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

HERE = Path(__file__).resolve().parent
RATE, HOP = 16000, 320
PEAK = 1.25  # of the features, at the level to which the package brings a window
ROW_STEP, SCALE = 29, 1024  # as in encoder_test.go

Samples = npt.NDArray[np.float32]


def features(samples: Samples) -> torch.Tensor:
    made: torch.Tensor = WhisperFeatureExtractor()(
        samples, sampling_rate=RATE, padding=False, return_tensors="pt"
    ).input_features
    return made


def encoder_for(model: str, rows: int) -> torch.nn.Module:
    """Returns the encoder, cut down from 30 s to so many rows."""
    encoder = WhisperModel.from_pretrained(model).encoder.eval()
    encoder.config.max_source_positions = rows
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(encoder.embed_positions.weight[:rows])
    cut: torch.nn.Module = encoder
    return cut


def write_reference(model: str, samples: Samples) -> None:
    encoder = encoder_for(model, len(samples) // HOP)
    outputs: list[torch.Tensor] = []
    for layer in (1, 3, 5):
        encoder.get_submodule(f"layers.{layer}").register_forward_hook(lambda _module, _in, out: outputs.append(out[0]))
    encoder(features(samples * 10 ** (2 * (PEAK - float(features(samples).max())))))
    rows = torch.cat([torch.nn.functional.layer_norm(out.squeeze(), (512,)) for out in outputs], dim=1)
    (rows[::ROW_STEP] * SCALE).round().numpy().astype("<i2").tofile(HERE / "austen.int16")


def print_time(model: str, samples: Samples) -> None:
    encoder, seconds = encoder_for(model, len(samples) // HOP), []
    for _ in range(12):
        began = time.process_time()
        encoder(features(samples))
        seconds.append(time.process_time() - began)
    print(f"{1000 * np.median(seconds):.1f} ms for a window, with PyTorch {torch.__version__}")


def main(model: str, *flags: str) -> None:
    torch.set_num_threads(1)
    with wave.open(str(HERE.parents[3] / "testdata" / "austen.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(np.float32) / 32768
    with torch.inference_mode():
        if flags:
            print_time(model, np.resize(samples, 8 * RATE))
        else:
            write_reference(model, np.resize(samples, 7 * RATE))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
