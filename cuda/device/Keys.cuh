#ifndef cudafilters_Keys_cuh
#define cudafilters_Keys_cuh

#include "cuda/device/Pixels.cuh"

/** Order filters compare unsigned keys, so one kernel serves all pixel types of a width. */
namespace cudafilters::internal
{
enum class Order : std::uint8_t
{
  Ascending,
  Descending
};

/** Maps the bits of pixels to keys in the same order, and back. A NaN sorts beyond the infinity of its sign. */
template <typename TBits>
class KeyMap
{
public:
  constexpr explicit KeyMap(PixelType type, Order order = Order::Ascending)
    : m_Flip(static_cast<TBits>((IsSigned(type) ? SignBit : 0) ^ (order == Order::Descending ? AllBits : 0)))
    , m_FlipIfNegative(IsFloatingPoint(type) ? AllBits ^ SignBit : 0)
  {}

  constexpr TBits
  Encode(TBits bits) const
  {
    return FlipMagnitude(bits) ^ m_Flip;
  }

  constexpr TBits
  Decode(TBits key) const
  {
    return FlipMagnitude(key ^ m_Flip);
  }

  /** For integer pixels, Encode and Decode are an exclusive or with this. */
  constexpr TBits
  Flip() const
  {
    return m_Flip;
  }

private:
  static constexpr TBits AllBits = std::numeric_limits<TBits>::max();
  static constexpr TBits SignBit = AllBits / 2 + 1;

  constexpr TBits
  FlipMagnitude(TBits bits) const
  {
    if constexpr (sizeof(TBits) < sizeof(float))
    {
      return bits;
    }
    else
    {
      return bits ^ (m_FlipIfNegative &
                     static_cast<TBits>(static_cast<std::make_signed_t<TBits>>(bits) >> (8 * sizeof(TBits) - 1)));
    }
  }

  TBits m_Flip;
  TBits m_FlipIfNegative;
};

/** Packs keys into the lanes of one register: two keys of up to 16 bits, or one wider key.
 *
 * Kernels fill the lanes from rows that lie a tile apart. So no window ever crosses between lanes, and the same code
 * serves one lane or two. */
template <typename TBits, bool VPaired = (sizeof(TBits) <= 2)>
struct KeyLanes : KeyMap<TBits>
{
  using Bits = TBits;
  using Word = TBits;
  static constexpr int Count = 1;

  using KeyMap<TBits>::KeyMap;

  __device__ static Word
  Min(Word a, Word b)
  {
    return a < b ? a : b;
  }
  __device__ static Word
  Max(Word a, Word b)
  {
    return a < b ? b : a;
  }
  __device__ static Word
  Min(Word a, Word b, Word c)
  {
    return Min(Min(a, b), c);
  }
  __device__ static Word
  Max(Word a, Word b, Word c)
  {
    return Max(Max(a, b), c);
  }

  __device__ Word
  ToWord(const Register<Bits> (&pixels)[Count]) const
  {
    return this->Encode(pixels[0]);
  }

  __device__ Quad<Word>
  ToWords(const RawQuad<Bits> (&rows)[Count]) const
  {
    const auto & bits = rows[0].values;
    return { { this->Encode(bits[0]), this->Encode(bits[1]), this->Encode(bits[2]), this->Encode(bits[3]) } };
  }

  __device__ void
  ToPixels(const Quad<Word> & words, RawQuad<Bits> (&rows)[Count]) const
  {
    const auto & keys = words.values;
    rows[0] = { { this->Decode(keys[0]), this->Decode(keys[1]), this->Decode(keys[2]), this->Decode(keys[3]) } };
  }

  __device__ Bits
  ToPixel(Word word, int /*lane*/) const
  {
    return this->Decode(word);
  }
};

template <typename TBits>
struct KeyLanes<TBits, true> : KeyMap<TBits>
{
  using Bits = TBits;
  using Word = std::uint32_t;
  static constexpr int Count = 2;

  using KeyMap<TBits>::KeyMap;

  // One instruction each from Hopper on; CUDA expands them for older cards.
  __device__ static Word
  Min(Word a, Word b)
  {
    return __vminu2(a, b);
  }
  __device__ static Word
  Max(Word a, Word b)
  {
    return __vmaxu2(a, b);
  }
  __device__ static Word
  Min(Word a, Word b, Word c)
  {
    return __vimin3_u16x2(a, b, c);
  }
  __device__ static Word
  Max(Word a, Word b, Word c)
  {
    return __vimax3_u16x2(a, b, c);
  }

  /** An 8-bit key fills both bytes of its lane. */
  __device__ Word
  ToWord(const Register<Bits> (&pixels)[Count]) const
  {
    return __byte_perm(pixels[0], pixels[1], sizeof(Bits) == 1 ? 0x4400 : 0x5410) ^ Flips();
  }

  __device__ Quad<Word>
  ToWords(const RawQuad<Bits> (&rows)[Count]) const
  {
    const auto pair = [&](int part, unsigned int bytes) {
      return __byte_perm(rows[0].values[part] ^ Flips(), rows[1].values[part] ^ Flips(), bytes);
    };
    if constexpr (sizeof(Bits) == 1)
    {
      return { { pair(0, 0x4400), pair(0, 0x5511), pair(0, 0x6622), pair(0, 0x7733) } };
    }
    else
    {
      return { { pair(0, 0x5410), pair(0, 0x7632), pair(1, 0x5410), pair(1, 0x7632) } };
    }
  }

  __device__ void
  ToPixels(const Quad<Word> & words, RawQuad<Bits> (&rows)[Count]) const
  {
    const auto & keys = words.values;
    if constexpr (sizeof(Bits) == 1)
    {
      const Word left = __byte_perm(keys[0], keys[1], 0x6240) ^ Flips();
      const Word right = __byte_perm(keys[2], keys[3], 0x6240) ^ Flips();
      rows[0] = { { __byte_perm(left, right, 0x5410) } };
      rows[1] = { { __byte_perm(left, right, 0x7632) } };
    }
    else
    {
      const auto pair = [&](int first, unsigned int bytes) {
        return __byte_perm(keys[first], keys[first + 1], bytes) ^ Flips();
      };
      rows[0] = { { pair(0, 0x5410), pair(2, 0x5410) } };
      rows[1] = { { pair(0, 0x7632), pair(2, 0x7632) } };
    }
  }

  __device__ Bits
  ToPixel(Word word, int lane) const
  {
    return static_cast<Bits>((word ^ Flips()) >> (16 * lane));
  }

private:
  __device__ Word
  Flips() const
  {
    return this->Flip() * (sizeof(Bits) == 1 ? 0x01010101U : 0x00010001U);
  }
};
} // namespace cudafilters::internal

#endif
