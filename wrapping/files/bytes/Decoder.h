#ifndef cudafilters_Decoder_h
#define cudafilters_Decoder_h

#include <string_view>

namespace cudafilters::files
{
/** For one compressed stream. */
class Decoder
{
public:
  static constexpr const char * BadStream =
    "the file is damaged: its compressed data is malformed or fails its checksum";

  Decoder() = default;
  Decoder(const Decoder &) = delete;
  Decoder &
  operator=(const Decoder &) = delete;
  virtual ~Decoder() = default;

  /** Takes from the front of `input`, and returns the count of bytes made. Throws if the stream is damaged. */
  virtual std::size_t
  Decode(std::string_view & input, char * output, unsigned int room) = 0;

  bool hasEnded = false;
};
} // namespace cudafilters::files

#endif
