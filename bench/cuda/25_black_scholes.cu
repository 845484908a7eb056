// The prices of European calls and puts.
__device__ float normal_below(float x)
{
    return 0.5f * erfcf(-0.70710678f * x);
}

extern "C" __global__ void black_scholes(float *calls, float *puts, const float *prices,
                                         const float *strikes, const float *years, float rate,
                                         float volatility, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float price = prices[i], strike = strikes[i], time = years[i];
        float spread = volatility * sqrtf(time);
        float d1 = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
        float discounted = strike * expf(-rate * time);
        float call = price * normal_below(d1) - discounted * normal_below(d1 - spread);
        calls[i] = call;
        puts[i] = call - price + discounted;
    }
}
