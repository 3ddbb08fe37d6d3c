/* Stores four columns as rows of four floats, which is how renderers take vectors and matrices. */
#ifndef VOLERY_SIMD_TRANSPOSE_H
#define VOLERY_SIMD_TRANSPOSE_H

#include "simd/wide.h"

/* Writes lane i of a, b, c and d at to + i * stride. */
INLINE void store_transposed(float *to, size_t stride, wide a, wide b, wide c, wide d) {
#if defined(SIMD_AVX512) && !defined(VOLERY_EMULATE_AVX512)
    const wide ab[2] = {_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b)};
    const wide cd[2] = {_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d)};
    UNROLL for (size_t i = 0; i < 4; i++) {
        const wide rows = i % 2 ? _mm512_shuffle_ps(ab[i / 2], cd[i / 2], 0xee)
                                : _mm512_shuffle_ps(ab[i / 2], cd[i / 2], 0x44);
        _mm_storeu_ps(to + i * stride, _mm512_castps512_ps128(rows));
        _mm_storeu_ps(to + (i + 4) * stride, _mm512_extractf32x4_ps(rows, 1));
        _mm_storeu_ps(to + (i + 8) * stride, _mm512_extractf32x4_ps(rows, 2));
        _mm_storeu_ps(to + (i + 12) * stride, _mm512_extractf32x4_ps(rows, 3));
    }
#elif defined(SIMD_AVX2)
    const wide ab[2] = {_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)};
    const wide cd[2] = {_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d)};
    UNROLL for (size_t i = 0; i < 4; i++) {
        const wide rows = i % 2 ? _mm256_shuffle_ps(ab[i / 2], cd[i / 2], 0xee)
                                : _mm256_shuffle_ps(ab[i / 2], cd[i / 2], 0x44);
        _mm_storeu_ps(to + i * stride, _mm256_castps256_ps128(rows));
        _mm_storeu_ps(to + (i + 4) * stride, _mm256_extractf128_ps(rows, 1));
    }
#elif defined(SIMD_SSE2)
    _MM_TRANSPOSE4_PS(a, b, c, d);
    const wide rows[4] = {a, b, c, d};
    UNROLL for (size_t i = 0; i < 4; i++) store(to + i * stride, rows[i]);
#elif defined(SIMD_WASM)
    const wide ab[2] = {wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)};
    const wide cd[2] = {wasm_i32x4_shuffle(c, d, 0, 4, 1, 5), wasm_i32x4_shuffle(c, d, 2, 6, 3, 7)};
    UNROLL for (size_t i = 0; i < 2; i++) {
        store(to + 2 * i * stride, wasm_i64x2_shuffle(ab[i], cd[i], 0, 2));
        store(to + (2 * i + 1) * stride, wasm_i64x2_shuffle(ab[i], cd[i], 1, 3));
    }
#else
    float columns[4][LANES];
    store(columns[0], a), store(columns[1], b), store(columns[2], c), store(columns[3], d);
    for (size_t lane = 0; lane < LANES; lane++)
        UNROLL for (size_t part = 0; part < 4; part++) to[lane * stride + part] = columns[part][lane];
#endif
}

#endif
