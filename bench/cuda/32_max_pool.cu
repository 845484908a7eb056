// Pooling over square windows of a stack of images, with each output's place found by division.
extern "C" __global__ void max_pool(float *out, const float *in, int count, int height, int width,
                                    int out_height, int out_width, int window, int stride, int pad)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        int column = i % out_width, row = i / out_width % out_height;
        const float *image = in + i / out_width / out_height * height * width;
        int top = row * stride - pad, left = column * stride - pad;
        int bottom = min(top + window, height), right = min(left + window, width);
        float peak = -3e38f;
        for (int y = max(top, 0); y < bottom; y++)
            for (int x = max(left, 0); x < right; x++)
                if (image[y * width + x] > peak)
                    peak = image[y * width + x];
        out[i] = peak;
    }
}
