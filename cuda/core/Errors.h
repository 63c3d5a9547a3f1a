#ifndef cudafilters_Errors_h
#define cudafilters_Errors_h

#include <stdexcept>

namespace cudafilters::internal
{
/** The work cannot run on the GPU, and the message says why. ITK's CPU code can still do it. */
class GpuUnavailable : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/** The device tried and failed. Unlike a plain GpuUnavailable, this deserves a warning. */
class DeviceError : public GpuUnavailable
{
public:
  using GpuUnavailable::GpuUnavailable;
};

class OutOfDeviceMemory : public DeviceError
{
public:
  using DeviceError::DeviceError;
};

/** The input's values allow no result on any device, as when there are more objects than the output type can number. */
class BadPixels : public std::invalid_argument
{
public:
  using std::invalid_argument::invalid_argument;
};
} // namespace cudafilters::internal

#endif
