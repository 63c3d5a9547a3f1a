#include "wrapping/catalog/Transforms.h"

#include "itkAffineTransform.h"
#include "itkBSplineTransform.h"
#include "itkCompositeTransform.h"
#include "itkDisplacementFieldTransform.h"
#include "itkIdentityTransform.h"
#include "wrapping/catalog/cpu/TypedCall.h"

namespace cudafilters::catalog
{
namespace
{
using TransformPointer = itk::TransformBase::Pointer;

template <unsigned int VDimension>
using TransformIn = itk::Transform<double, VDimension, VDimension>;

/** Calls `visit` with the dimension as a constant. */
template <typename TVisit>
auto
InTwoOrThree(unsigned int dimension, const TVisit & visit)
{
  return dimension == 2 ? visit(std::integral_constant<unsigned int, 2>())
                        : visit(std::integral_constant<unsigned int, 3>());
}

template <unsigned int VDimension>
Point
ThroughLinearParts(const TransformIn<VDimension> & transform, Point point)
{
  if (const auto * composite = dynamic_cast<const itk::CompositeTransform<double, VDimension> *>(&transform))
  {
    const auto & parts = composite->GetTransformQueue();
    std::for_each(parts.rbegin(), parts.rend(), [&](const auto & part) { point = ThroughLinearParts(*part, point); });
    return point;
  }
  return transform.IsLinear() ? TransformPoint(transform, point) : point;
}
} // namespace

TransformPointer
NewAffine(const std::vector<double> & rows, int dimension)
{
  return InTwoOrThree(dimension, [&](auto axes) -> TransformPointer {
    itk::Matrix<double, axes, axes> matrix;
    itk::Vector<double, axes>       offset;
    for (std::size_t row = 0; row < axes; ++row)
    {
      offset[row] = rows.at(row * (axes + 1) + axes);
      std::copy_n(&rows[row * (axes + 1)], axes(), matrix[row]);
    }
    const auto affine = itk::AffineTransform<double, axes>::New();
    affine->SetMatrix(matrix);
    affine->SetOffset(offset);
    return affine;
  });
}

TransformPointer
NewSpline(const std::vector<double> & fixed, const std::vector<double> & coefficients, int dimension)
{
  return InTwoOrThree(dimension, [&](auto axes) -> TransformPointer {
    const auto spline = itk::BSplineTransform<double, axes, 3>::New();
    spline->SetFixedParameters(itk::OptimizerParameters<double>(fixed.data(), fixed.size()));
    spline->SetParametersByValue(itk::OptimizerParameters<double>(coefficients.data(), coefficients.size()));
    return spline;
  });
}

TransformPointer
NewField(const AnyImage & displacements)
{
  if (displacements.format.channels != displacements.dimension)
  {
    throw std::invalid_argument("a field of displacements has a component for each of its " +
                                std::to_string(displacements.dimension) + " axes, and this image has " +
                                std::to_string(displacements.format.channels));
  }
  AnyImage doubles = displacements;
  if (displacements.format.type != PixelType::Float64)
  {
    doubles = displacements.WithType(PixelType::Float64).Allocated();
    VisitPixelType(displacements.format.type, [&](auto zero) {
      std::copy_n(
        displacements.Data<decltype(zero)>(), doubles.GetView().Bytes() / sizeof(double), doubles.Data<double>());
    });
  }
  return InTwoOrThree(doubles.dimension, [&](auto axes) -> TransformPointer {
    using Field = itk::DisplacementFieldTransform<double, axes>;
    const auto field = Field::New();
    field->SetDisplacementField(ToItk<typename Field::DisplacementFieldType>(doubles));
    return field;
  });
}

TransformPointer
InverseOf(const itk::TransformBase & transform)
{
  return InTwoOrThree(transform.GetInputSpaceDimension(), [&](auto axes) -> TransformPointer {
    const auto * typed = dynamic_cast<const TransformIn<axes> *>(&transform);
    return typed != nullptr ? typed->GetInverseTransform() : nullptr;
  });
}

TransformPointer
Composed(const Transforms & parts, int dimension)
{
  return InTwoOrThree(dimension, [&](auto axes) -> TransformPointer {
    if (parts.size() < 2)
    {
      return parts.empty() ? TransformPointer(itk::IdentityTransform<double, axes>::New()) : parts.front();
    }
    const auto composite = itk::CompositeTransform<double, axes>::New(); // It begins at its back.
    for (const TransformPointer & part : parts)
    {
      composite->PrependTransform(&dynamic_cast<TransformIn<axes> &>(*part));
    }
    return composite;
  });
}

Point
TransformPoint(const itk::TransformBase & transform, const Point & point)
{
  return InTwoOrThree(transform.GetInputSpaceDimension(), [&](auto axes) {
    return ToTriple<double>(
      dynamic_cast<const TransformIn<axes> &>(transform).TransformPoint(ToFixedArray<itk::Point<double, axes>>(point)),
      point.z);
  });
}

std::pair<Matrix, Point>
LinearPartOf(const itk::TransformBase & transform)
{
  return InTwoOrThree(transform.GetInputSpaceDimension(), [&](auto axes) {
    const auto & typed = dynamic_cast<const TransformIn<axes> &>(transform);
    const Point  shift = ThroughLinearParts(typed, {});
    const auto   columnOf = [&](const Point & axis) { return ThroughLinearParts(typed, axis) - shift; };
    return std::pair(Matrix{ columnOf(IdentityMatrix.x), columnOf(IdentityMatrix.y), columnOf(IdentityMatrix.z) },
                     shift);
  });
}
} // namespace cudafilters::catalog
