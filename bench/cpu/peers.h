// A peer is one planned forward transform from src to dst, by FFTW or by MKL.
typedef struct {
	void *src, *dst, *plan;
	void (*execute)(void *), (*destroy)(void *);
	long (*compute)(void *, void *, ...), (*release)(void **);
} peer;

// These plan a transform of p's buffers, and return 0 if they cannot.
int peer_fftw(peer *p, const char *path, const char *wisdom, int n, int wide, int real);
int peer_mkl(peer *p, const char *path, int n, int wide, int real);

void peer_run(peer *p, long times);
void peer_close(peer *p);
