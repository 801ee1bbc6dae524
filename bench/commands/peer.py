"""Each command as a NumPy or SciPy user would write it. Usage: peer.py JOB FILE OUTPUT."""

import sys

import numpy as np
import soundfile

job, path, output = sys.argv[1:]
samples, rate = soundfile.read(path, always_2d=True, dtype="float32" if job in ("welch", "median", "tanh") else "float64")

if job == "fft":
    np.save(output, np.fft.fft(samples, axis=0))
elif job == "sigmoid":
    import scipy.special

    np.save(output, scipy.special.expit(samples))
else:
    import scipy.fft
    import scipy.signal

    if job == "tanh":
        samples = np.tanh(4 * samples)
    options = {"median": {"average": "median"}, "measure": {"window": ("kaiser", 38)}}.get(job, {})
    size = min(len(samples), 4096 if job == "median" else 65536)
    with scipy.fft.set_workers(-1):
        for x in samples.T:
            print(scipy.signal.welch(x, rate, nperseg=size, detrend=False, **options)[1].argmax())
