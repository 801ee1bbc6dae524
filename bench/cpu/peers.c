//go:build cgo && linux

// FFTW and MKL behind one interface. Both are loaded at run time, so that this
// builds without either. The constants are those of fftw3.h and mkl_dfti.h.

#define _GNU_SOURCE
#include "peers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { FFTW_FORWARD = -1, FFTW_MEASURE = 0 };
enum {
	DFTI_CONJUGATE_EVEN_STORAGE = 10,
	DFTI_PLACEMENT = 11,
	DFTI_THREAD_LIMIT = 27,
	DFTI_COMPLEX = 32,
	DFTI_REAL = 33,
	DFTI_COMPLEX_COMPLEX = 39,
	DFTI_NOT_INPLACE = 44,
};

static void *fftw_symbol(void *library, int wide, const char *name) {
	char full[64];
	snprintf(full, sizeof full, "%s_%s", wide ? "fftw" : "fftwf", name);
	return dlsym(library, full);
}

int peer_fftw(peer *p, const char *path, const char *wisdom, int n, int wide, int real) {
	// MKL exports FFTW's names too, and FFTW must not call those.
	void *library = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
	if (!library) return 0;
	int (*load)(const char *) = fftw_symbol(library, wide, "import_wisdom_from_filename");
	int (*save)(const char *) = fftw_symbol(library, wide, "export_wisdom_to_filename");
	void *(*plan_real)(int, void *, void *, unsigned) = fftw_symbol(library, wide, "plan_dft_r2c_1d");
	void *(*plan)(int, void *, void *, int, unsigned) = fftw_symbol(library, wide, "plan_dft_1d");
	load(wisdom);
	p->plan = real ? plan_real(n, p->src, p->dst, FFTW_MEASURE) : plan(n, p->src, p->dst, FFTW_FORWARD, FFTW_MEASURE);
	save(wisdom);
	p->execute = fftw_symbol(library, wide, "execute");
	p->destroy = fftw_symbol(library, wide, "destroy_plan");
	return p->plan != NULL;
}

int peer_mkl(peer *p, const char *path, int n, int wide, int real) {
	// At some lengths MKL calls log, from a library that it does not name.
	dlopen("libm.so.6", RTLD_LAZY | RTLD_GLOBAL);
	void *library = dlopen(path, RTLD_LAZY);
	if (!library) return 0;
	long (*create)(void **, int, long) = dlsym(library, wide ? "DftiCreateDescriptor_d_1d" : "DftiCreateDescriptor_s_1d");
	long (*set)(void *, int, ...) = dlsym(library, "DftiSetValue");
	long (*commit)(void *) = dlsym(library, "DftiCommitDescriptor");
	p->compute = dlsym(library, "DftiComputeForward");
	p->release = dlsym(library, "DftiFreeDescriptor");
	if (!create || create(&p->plan, real ? DFTI_REAL : DFTI_COMPLEX, n)) return 0;
	if (real) set(p->plan, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
	set(p->plan, DFTI_PLACEMENT, DFTI_NOT_INPLACE);
	set(p->plan, DFTI_THREAD_LIMIT, 1L);
	return commit(p->plan) == 0;
}

void peer_run(peer *p, long times) {
	if (p->execute) {
		while (times--) p->execute(p->plan);
	} else {
		while (times--) p->compute(p->plan, p->src, p->dst);
	}
}

void peer_close(peer *p) {
	if (p->execute) {
		p->destroy(p->plan);
	} else {
		p->release(&p->plan);
	}
}
