// A sky that turns from the background at the top to the horizon at the bottom.

#ifdef VERTEX
void main() { gl_Position = vec4(2.0 * quadCorner() - 1.0, 0.0, 1.0); }
#else
void main() { painted = vec4(toSrgb(skyHere()), 1.0); }
#endif
