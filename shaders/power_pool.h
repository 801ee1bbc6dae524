// pooled combines two powers by their sum or their maximum. A NaN survives either.
FN float pooled(float a, float b, bool maximum) { return !maximum ? a + b : b > a || isnan(b) ? b : a; }
