"""Welch's method as a SciPy user would run it, with the quickest readers and every core.

Usage: peer.py FILE. Prints each channel's strongest frequency.
"""

import sys
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.signal


def read_table(path):
    import polars

    table = polars.read_csv(path)
    seconds = table[:, 0]
    return [table[:, 1].to_numpy()], (table.height - 1) / (seconds[-1] - seconds[0])


def read_iq(path):
    values = np.fromfile(path, dtype=np.uint8).astype(np.float32)
    values -= 127.5
    values /= 127.5
    return [values.view(np.complex64)], 2.048e6


def read_audio(path):
    import soundfile

    samples, rate = soundfile.read(path, always_2d=True, dtype="float32")
    return samples.T, rate


def main():
    path = Path(sys.argv[1])
    channels, rate = {".csv": read_table, ".cu8": read_iq}.get(path.suffix, read_audio)(path)
    with scipy.fft.set_workers(-1):
        for x in channels:
            real = not np.iscomplexobj(x)
            frequencies, density = scipy.signal.welch(x, fs=rate, nperseg=4096, detrend=False, return_onesided=real)
            print(frequencies[np.argmax(density)])


if __name__ == "__main__":
    main()
