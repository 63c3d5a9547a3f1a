#include "itkCudaResamplePlans.h"

#include "itkCompositeTransform.h"
#include "itkCudaImageViews.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"

namespace cudafilters::internal
{
namespace
{
/** Opens up the matrices that ITK computes in protected members. */
template <unsigned int VDimension>
class GridMatrices : public itk::ImageBase<VDimension>
{
public:
  using Self = GridMatrices;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  static Pointer
  Of(const Grid & grid)
  {
    const Pointer matrices = New();
    Place(*matrices, grid);
    return matrices;
  }

  Move
  ToPoints() const
  {
    return { ToMatrix(this->m_IndexToPhysicalPoint), {}, ToTriple<double>(this->GetOrigin()) };
  }

  Move
  ToIndices() const
  {
    return { ToMatrix(this->m_PhysicalPointToIndex), ToTriple<double>(this->GetOrigin()) };
  }
};

/** ITK's linear transforms have these formulas among them. Any other counts as the identity. */
template <unsigned int VDimension>
void
AppendMoves(const itk::Transform<double, VDimension, VDimension> & transform, std::vector<Move> & moves)
{
  if (const auto * composite = dynamic_cast<const itk::CompositeTransform<double, VDimension> *>(&transform))
  {
    const auto & parts = composite->GetTransformQueue();
    std::for_each(parts.rbegin(), parts.rend(), [&](const auto & part) { AppendMoves(*part, moves); });
  }
  else if (const auto * scale = dynamic_cast<const itk::ScaleTransform<double, VDimension> *>(&transform))
  {
    const auto [x, y, z] = ToTriple(scale->GetScale(), 1.0);
    const auto center = ToTriple<double>(scale->GetCenter());
    moves.push_back({ { { x, 0, 0 }, { 0, y, 0 }, { 0, 0, z } }, center, {}, center });
  }
  else if (const auto * affine =
             dynamic_cast<const itk::MatrixOffsetTransformBase<double, VDimension, VDimension> *>(&transform))
  {
    moves.push_back({ ToMatrix(affine->GetMatrix()), {}, {}, ToTriple<double>(affine->GetOffset()) });
  }
  else if (const auto * shift = dynamic_cast<const itk::TranslationTransform<double, VDimension> *>(&transform))
  {
    moves.push_back({ IdentityMatrix, {}, {}, ToTriple<double>(shift->GetOffset()) });
  }
}

/** A subclass may have a formula of its own. Tries points all over the output, whose coordinates use all their bits. */
template <unsigned int VDimension>
bool
DoMovesMatch(const itk::Transform<double, VDimension, VDimension> & transform,
             const std::vector<Move> &                              moves,
             const Region &                                         output)
{
  for (int probe = 1; probe <= 32; ++probe)
  {
    Point index;
    for (int axis = 0; axis < static_cast<int>(VDimension); ++axis)
    {
      const double share = std::fmod(probe * std::sqrt(axis * axis + 2.0), 1.0);
      index[axis] = static_cast<double>(output.begin[axis]) + share * static_cast<double>(output.Size()[axis]);
    }
    const Point expected =
      ToTriple<double>(transform.TransformPoint(ToFixedArray<itk::Point<double, VDimension>>(moves.front()(index))));
    if (!(MoveInTurn(moves.data(), moves.size(), index) == expected))
    {
      return false;
    }
  }
  return true;
}
} // namespace

template <unsigned int VDimension>
std::vector<Move>
MovesOf(const Grid & output, const itk::Transform<double, VDimension, VDimension> * transform, const Grid & input)
{
  if (transform == nullptr ||
      transform->GetTransformCategory() != itk::TransformBaseTemplateEnums::TransformCategory::Linear)
  {
    throw GpuUnavailable("the GPU takes only linear transforms");
  }
  std::vector<Move> moves{ GridMatrices<VDimension>::Of(output)->ToPoints() };
  AppendMoves(*transform, moves);
  if (!DoMovesMatch(*transform, moves, output.region))
  {
    throw GpuUnavailable("the transform has a formula of its own, or numbers that are not finite");
  }
  moves.push_back(GridMatrices<VDimension>::Of(input)->ToIndices());
  return moves;
}

template std::vector<Move>
MovesOf(const Grid &, const itk::Transform<double, 2, 2> *, const Grid &);
template std::vector<Move>
MovesOf(const Grid &, const itk::Transform<double, 3, 3> *, const Grid &);
} // namespace cudafilters::internal
