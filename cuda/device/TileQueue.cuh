#ifndef cudafilters_TileQueue_cuh
#define cudafilters_TileQueue_cuh

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** The tiles that want another visit, for a kernel that works until nothing changes.
 *
 * One block at a time has a tile. A block waits only for blocks that hold one, so any number of them may be resident.
 */
class TileQueue
{
public:
  static constexpr int None = -1;

  struct Visit
  {
    int tile;

    /** The requests that it answers. */
    int requests;
  };

  TileQueue(Scratch & scratch, int tiles)
    : m_Tiles(tiles)
    , m_Requests(scratch.Take<int>(tiles))
    , m_Ring(scratch.Take<int>(tiles))
    , m_Counters(scratch.Take<Counters>(1))
  {}

  /** One item of the kernel that queues every tile. */
  __device__ void
  Open(int tile) const
  {
    m_Requests[tile] = 1;
    m_Ring[tile] = tile;
    if (tile == 0)
    {
      *m_Counters = { 0, static_cast<Wide>(m_Tiles), m_Tiles };
    }
  }

  /** Waits for a tile. There is none once all are settled. */
  __device__ Visit
  Take() const
  {
    int * slot = &m_Ring[atomicAdd(&m_Counters->taken, Wide{ 1 }) % m_Tiles];
    while (static_cast<volatile Counters *>(m_Counters)->unsettled != 0)
    {
      if (const int tile = atomicExch(slot, None); tile != None)
      {
        __threadfence();
        const int requests = atomicAdd(&m_Requests[tile], 0);
        __threadfence();
        return { tile, requests };
      }
      __nanosleep(200);
    }
    return { None, 0 };
  }

  /** During a visit, once its changes are stored and fenced. */
  __device__ void
  Request(int tile) const
  {
    if (atomicAdd(&m_Requests[tile], 1) == 0)
    {
      atomicAdd(&m_Counters->unsettled, 1);
      __threadfence();
      Put(tile);
    }
  }

  __device__ void
  Finish(const Visit & visit) const
  {
    __threadfence();
    if (atomicAdd(&m_Requests[visit.tile], -visit.requests) != visit.requests)
    {
      Put(visit.tile);
    }
    else
    {
      atomicAdd(&m_Counters->unsettled, -1);
    }
  }

private:
  struct Counters
  {
    Wide taken;
    Wide put;
    int  unsettled;
  };

  /** No tile is in the ring twice, so a full slot has a block on its way to empty it. */
  __device__ void
  Put(int tile) const
  {
    int * slot = &m_Ring[atomicAdd(&m_Counters->put, Wide{ 1 }) % m_Tiles];
    while (atomicCAS(slot, None, tile) != None)
    {
    }
  }

  int        m_Tiles;
  int *      m_Requests;
  int *      m_Ring;
  Counters * m_Counters;
};
} // namespace cudafilters::internal

#endif
