#include "cuda/executor/Findings.h"

#include "cuda/runtime/Calls.cuh"

namespace cudafilters::internal
{
void
Inspect(const Stage & stage, const Layout & layout, const std::byte * memory, Stream stream, Inspection inspection)
{
  const Graph & graph = stage.Steps();
  for (std::size_t number = graph.SourceCount(); number < graph.Size(); ++number)
  {
    const Step & step = *graph[number].step;
    if (!step.findings.inspect || (inspection == Inspection::Refusals && !step.findings.mayRefuse))
    {
      continue;
    }
    for (int channel = 0; channel < step.format.channels; ++channel)
    {
      const std::byte * findings = memory + layout.FindingsOffset(number, step, channel);
      step.findings.inspect({ [&](void * to, std::size_t offset, std::size_t bytes) {
        CopyToHostAndWait(to, findings + offset, bytes, stream);
      } });
    }
  }
}
} // namespace cudafilters::internal
