#include "cuda/pixel/Pointwise.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/exact/Libm.cuh"

namespace cudafilters::internal
{
namespace
{
/** Functions that choose among pixels return their bits, so one kernel serves all types of output. */
using Bits = std::uint64_t;

struct Repeated
{
  Bits value;

  __device__ Bits
  operator()(const Int3 & /*at*/) const
  {
    return value;
  }
};

template <typename T>
struct Combination
{
  Operation operation;
  Pixels    a;
  Pixels    b;

  __device__ T
  operator()(const Int3 & at) const
  {
    return Calculate(operation, a.At<T>(at), b.At<T>(at));
  }
};

template <typename T>
struct Logarithms
{
  Pixels       input;
  const Libm * libm;

  __host__ __device__ T
  operator()(const Int3 & at) const
  {
    return static_cast<T>(libm->Log(input.At<T>(at)));
  }
};

template <typename T>
struct Thresholded
{
  Pixels input;
  T      lower;
  T      upper;
  Bits   inside;
  Bits   outside;

  __device__ Bits
  operator()(const Int3 & at) const
  {
    const T value = input.At<T>(at);
    return lower <= value && value <= upper ? inside : outside;
  }
};

template <typename TPixel>
__device__ Bits
BitsOfPixel(TPixel pixel)
{
  Bits bits = 0;
  std::memcpy(&bits, &pixel, sizeof(pixel));
  return bits;
}

template <typename TPixel>
__device__ TPixel
PixelOfBits(Bits bits)
{
  TPixel pixel;
  std::memcpy(&pixel, &bits, sizeof(pixel));
  return pixel;
}

template <typename T>
struct Clamped
{
  Pixels    input;
  PixelType type;
  Interval  interval;

  __device__ Bits
  operator()(const Int3 & at) const
  {
    return VisitPixelType(type, [&, value = input.At<T>(at)](auto zero) {
      using Output = decltype(zero);
      return BitsOfPixel(
        ClampPixel(value, PixelOfBits<Output>(interval.lower.bits), PixelOfBits<Output>(interval.upper.bits)));
    });
  }
};

template <typename T>
struct Saturated
{
  Pixels    input;
  PixelType type;

  __device__ Bits
  operator()(const Int3 & at) const
  {
    return VisitPixelType(
      type, [value = input.At<T>(at)](auto zero) { return BitsOfPixel(SaturatePixel<decltype(zero)>(value)); });
  }
};

template <typename TBits>
struct Masked
{
  Pixels       input;
  Pixels       mask;
  std::uint8_t masking;
  TBits        outside;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    const TBits value = input.At<TBits>(at);
    return mask.At<std::uint8_t>(at) != masking ? value : outside;
  }
};

Plan
Finish(Step step, const char * algorithm, std::function<void(const Operands &)> enqueue)
{
  return ToPlan(std::move(step), { algorithm, PerPixelCost, { 1, 1, 1 }, std::move(enqueue) });
}
} // namespace

Plan
Constant(PixelType type, PixelValue value)
{
  return Finish(ScalarStep({}, { type }), "constant", [value](const Operands & operands) {
    LaunchPerPixel<1>(AsBits(operands.output), operands.stream, Repeated{ value.bits });
  });
}

Plan
Combine(Operation operation, const Plan & a, const Plan & b)
{
  const PixelType type = a->format.type;
  return Finish(StepOver({ a, b }, ResultTypeOf(operation, type)), "arithmetic", [=](const Operands & operands) {
    VisitPixelType(type, [&](auto zero) {
      const View &                      output = operands.output;
      const Combination<decltype(zero)> combination{ operation,
                                                     Pixels(operands.input, output),
                                                     Pixels(operands.otherInputs.front(), output) };
      LaunchPerPixel<4>(output, operands.stream, combination);
    });
  });
}

Plan
Logarithm(const Plan & input)
{
  static const Libm libm = Libm::Make(false);
  const auto        visit = [](const Operands & operands, const void * table, auto use) {
    const Pixels pixels(operands.input, operands.output);
    const auto * tables = static_cast<const Libm *>(table);
    pixels.type == PixelType::Float32 ? use(Logarithms<float>{ pixels, tables })
                                      : use(Logarithms<double>{ pixels, tables });
  };
  Step step = StepOver({ input }, input->format.type);
  step.computeOnHost = [visit](const Operands & operands) {
    visit(operands, &libm, [&, output = Pixels(operands.output)](const auto & logarithms) {
      ForEachIndex({ {}, operands.output.region.Size() }, [&](const Index & index) {
        const Int3 at = Convert<int>(index);
        output.At<decltype(logarithms(at))>(at) = logarithms(at);
      });
    });
  };
  const auto enqueue = [visit](const Operands & operands) {
    visit(operands, operands.table, [&](const auto & logarithms) {
      LaunchPerPixel<1>(operands.output, operands.stream, logarithms);
    });
  };
  return ToPlan(std::move(step), { "logarithm", 100, { 1, 1, 1 }, enqueue, libm.ToTable() });
}

Plan
Threshold(const Plan & input, const Interval & interval, PixelType type, PixelValue inside, PixelValue outside)
{
  return Finish(StepOver({ input }, type), "threshold", [=](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      using T = decltype(zero);
      const Thresholded<T> thresholded{ Pixels(operands.input, operands.output),
                                        interval.lower.As<T>(),
                                        interval.upper.As<T>(),
                                        inside.bits,
                                        outside.bits };
      LaunchPerPixel<4>(AsBits(operands.output), operands.stream, thresholded);
    });
  });
}

Plan
Clamp(const Plan & input, PixelType type, const Interval & interval)
{
  return Finish(StepOver({ input }, type), "clamp", [=](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      const Clamped<decltype(zero)> clamped{ Pixels(operands.input, operands.output), type, interval };
      LaunchPerPixel<2>(AsBits(operands.output), operands.stream, clamped);
    });
  });
}

Plan
Saturate(const Plan & input, PixelType type)
{
  return Finish(StepOver({ input }, type), "saturating cast", [=](const Operands & operands) {
    VisitPixelType(operands.input.format.type, [&](auto zero) {
      const Saturated<decltype(zero)> saturated{ Pixels(operands.input, operands.output), type };
      LaunchPerPixel<2>(AsBits(operands.output), operands.stream, saturated);
    });
  });
}

Plan
Mask(const Plan & input, const Plan & mask, PixelValue masking, PixelValue outside)
{
  if (mask->format.type != PixelType::UInt8)
  {
    return Mask(input, Combine(Operation::NotEqual, mask, Constant(mask->format.type, masking)), {}, outside);
  }
  return Finish(StepOver({ input, mask }, input->format.type), "mask", [=](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      using T = decltype(zero);
      const View &    output = operands.output;
      const Masked<T> masked{ Pixels(operands.input, output),
                              Pixels(operands.otherInputs.front(), output),
                              masking.As<std::uint8_t>(),
                              outside.As<T>() };
      LaunchPerPixel<4>(AsBits(output), operands.stream, masked);
    });
  });
}
} // namespace cudafilters::internal
