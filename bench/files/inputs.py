"""Writes a benchmark input. Usage: inputs.py PATH TIMES, where PATH's extension
picks the kind and TIMES multiplies its length."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import polars

AUDIO_RATE = 48000
MINUTES = {".wav": 60, ".flac": 10, ".mp3": 10}


def write_audio(path, times):
    """Two tones in noise, 16-bit stereo: one minute, repeated."""
    t = np.arange(60 * AUDIO_RATE)[:, None] / AUDIO_RATE
    noise = np.random.default_rng(1).normal(0, 0.03, (len(t), 2))
    minute = ((0.25 * np.sin(2 * np.pi * t * [997, 1499]) + noise) * 32767).astype("<i2").tobytes()
    codec = {".wav": ["-rf64", "auto"], ".flac": [], ".mp3": ["-b:a", "192k", "-compression_level", "9"]}[path.suffix]
    command = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", str(AUDIO_RATE), "-ac", "2", "-i", "-", *codec, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for _ in range(MINUTES[path.suffix] * times):
            encoder.stdin.write(minute)
    if encoder.returncode:
        sys.exit(f"ffmpeg could not write {path}")


def write_iq(path, times):
    """A carrier in noise at 2.048 MHz: one second, repeated for a minute."""
    phase = 2 * np.pi * np.arange(2_048_000)[:, None] * 100e3 / 2.048e6 - [0, np.pi / 2]
    second = 127.5 + 20 * np.cos(phase) + np.random.default_rng(2).uniform(-32, 32, phase.shape)
    with open(path, "wb") as out:
        for _ in range(60 * times):
            out.write(second.round().astype(np.uint8))


def write_table(path, times):
    """Ten million rows of time and volts at 1 MHz, to six decimals."""
    random, rows = np.random.default_rng(3), 1_000_000
    with open(path, "wb") as out:
        for part in range(10 * times):
            n = np.arange(part * rows, (part + 1) * rows)
            table = polars.DataFrame({"time": n / 1e6, "volts": np.sin(0.0775 * n) + random.uniform(0, 0.1, rows)})
            table.write_csv(out, include_header=part == 0, float_precision=6)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    {".csv": write_table, ".cu8": write_iq}.get(target.suffix, write_audio)(target, int(sys.argv[2]))
