#include "tests/gpu/fake/fallback.h"

#include "tests/gpu/fake/memory.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>

#include <cstring>
#include <set>

namespace fake_gpu {
namespace {

using at::Tensor;
using torch::jit::Stack;
using TensorChange = std::function<Tensor(const Tensor&)>;

/// An operator's arguments and results after a call. The tensors are on the meta device.
struct Rehearsal {
    Stack arguments;
    Stack results;
};

Stack mapStack(const Stack& stack, const TensorChange& change) {
    Stack changed;
    for (const c10::IValue& value : stack) {
        changed.push_back(mapTensors(value, change));
    }
    return changed;
}

std::vector<Tensor> tensorsIn(const Stack& stack) {
    std::vector<Tensor> tensors;
    mapStack(stack, [&](const Tensor& tensor) { return tensors.emplace_back(tensor); });
    return tensors;
}

bool isWritten(const c10::Argument& argument) {
    return argument.alias_info() != nullptr && argument.alias_info()->isWrite();
}

/// A view or a change of shape needs no values, so the CPU's kernel can work on the device's tensor itself.
bool changesOnlyMetadata(const c10::OperatorHandle& op) {
    const std::vector<c10::Argument>& results = op.schema().returns();
    const bool isView = !results.empty() && results[0].alias_info() != nullptr && !isWritten(results[0]);
    return isView || op.hasTag(at::Tag::inplace_view) || op.schema().name() == "aten::is_set_to";
}

void checkDevices(const c10::OperatorHandle& op, const Stack& arguments) {
    static const std::set<std::string> takeScalars = {"aten::fill_", "aten::masked_fill_", "aten::index_fill_",
                                                      "aten::_index_put_impl_"};
    const bool takesScalars = op.hasTag(at::Tag::pointwise) || takeScalars.contains(op.schema().name());
    for (size_t index = 0; index < arguments.size(); ++index) {
        const c10::Argument& argument = op.schema().arguments()[index];
        const bool isIndex = arguments[index].isOptionalTensorList();
        for (const Tensor& tensor : tensorsIn({arguments[index]})) {
            const bool isScalar = takesScalars && tensor.dim() == 0 && !isWritten(argument);
            TORCH_CHECK(!tensor.is_cpu() || isScalar || isIndex, "Expected all tensors to be on the same device, but ",
                        argument.name(), " of ", op.schema().name(), " is on the CPU");
        }
    }
}

bool dependsOnValues(const c10::OperatorHandle& op, const Stack& arguments) {
    if (op.schema().name() == "aten::index") {
        const auto isMask = [](const Tensor& tensor) { return tensor.element_size() == 1; };
        return std::ranges::any_of(tensorsIn({arguments[1]}), isMask);
    }
    return op.hasTag(at::Tag::dynamic_output_shape) || op.hasTag(at::Tag::data_dependent_output);
}

/// A launch takes the value that a tensor on the CPU has at that moment.
Tensor copyOfHostTensor(const Tensor& tensor) {
    Tensor copy = tensor.clone();
    if (tensor.unsafeGetTensorImpl()->is_wrapped_number()) {
        copy.unsafeGetTensorImpl()->set_wrapped_number(true);
    }
    return copy;
}

Tensor emptyOn(at::Device where, const Tensor& like) {
    return at::empty_strided(like.sizes(), like.strides(), at::TensorOptions(like.scalar_type()).device(where));
}

/// Calls the CPU's kernel with a generator of its own. `arguments` must have their tensors on the CPU.
Stack callOnHost(const c10::OperatorHandle& op, Stack arguments, uint64_t seed) {
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (op.schema().arguments()[index].name() == "generator") {
            arguments[index] = at::detail::createCPUGenerator(seed);
        } else if (arguments[index].isDevice()) {
            arguments[index] = at::Device(at::kCPU);
        }
    }
    const at::AutoDispatchBelowADInplaceOrView noAutograd;
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &arguments);
    return arguments;
}

uint64_t drawSeed(const c10::OperatorHandle& op, const Stack& arguments) {
    const std::optional<int> index = op.schema().argumentIndexWithName("generator");
    if (!index) {
        return 0;
    }
    const c10::IValue& given = arguments[static_cast<size_t>(*index)];
    at::Generator generator = given.isNone() ? at::globalContext().defaultGenerator(device) : given.toGenerator();
    TORCH_CHECK(generator.device() == device, "Expected a generator on the GPU, but found one on the CPU");
    const std::lock_guard lock(generator.mutex());
    return generator.get<at::CPUGeneratorImpl>()->random64();
}

Rehearsal rehearse(const c10::OperatorHandle& op, const Stack& arguments, bool withValues, uint64_t seed) {
    if (withValues) {
        currentQueue().synchronize();
    }
    const Stack copies = mapStack(arguments, [withValues](const Tensor& tensor) {
        if (tensor.is_cpu()) {
            return copyOfHostTensor(tensor);
        }
        Tensor copy = emptyOn(at::kCPU, tensor);
        if (const size_t bytes = copy.storage().nbytes(); bytes > 0 && withValues) {
            std::memcpy(copy.data_ptr(), hostView(tensor).const_data_ptr(), bytes);
        } else if (bytes > 0) {
            std::memset(copy.data_ptr(), 0, bytes);
        }
        return copy;
    });
    const Stack results = callOnHost(op, copies, seed);
    const auto toMeta = [](const Tensor& tensor) {
        return Tensor(at::detail::empty_strided_meta(tensor.sizes(), tensor.strides(), tensor.scalar_type()));
    };
    return {mapStack(copies, toMeta), mapStack(results, toMeta)};
}

std::string signatureOf(const c10::OperatorHandle& op, const Stack& arguments) {
    std::ostringstream text;
    text << op.operator_name();
    for (const c10::IValue& argument : arguments) {
        const std::vector<Tensor> tensors = tensorsIn({argument});
        for (const Tensor& tensor : tensors) {
            text << tensor.sizes() << tensor.strides() << tensor.scalar_type()
                 << tensor.unsafeGetTensorImpl()->is_wrapped_number();
        }
        if (tensors.empty() && !argument.isTensor() && !argument.isGenerator()) {
            text << argument;
        }
        text << ';';
    }
    return text.str();
}

Rehearsal findShapes(const c10::OperatorHandle& op, const Stack& arguments, uint64_t seed) {
    static std::mutex mutex;
    static auto* known = new std::unordered_map<std::string, Rehearsal>();
    if (dependsOnValues(op, arguments)) {
        return rehearse(op, arguments, /*withValues=*/true, seed);
    }
    const std::string signature = signatureOf(op, arguments);
    if (const std::lock_guard lock(mutex); known->contains(signature)) {
        return known->at(signature);
    }
    try {
        Rehearsal rehearsal = rehearse(op, arguments, /*withValues=*/false, seed);
        const std::lock_guard lock(mutex);
        return known->emplace(signature, std::move(rehearsal)).first->second;
    } catch (const std::exception&) {
        // Zeros may be invalid, as a divisor is. If the shapes are wrong instead, this throws again.
        return rehearse(op, arguments, /*withValues=*/true, seed);
    }
}

/// Returns the argument that an in-place or out= operator returns as this result.
const c10::IValue& returnedArgument(const c10::OperatorHandle& op, const c10::Argument& result, const Stack& stack) {
    const std::vector<c10::Argument>& arguments = op.schema().arguments();
    const auto found = std::ranges::find_if(arguments, [&](const c10::Argument& argument) {
        return isWritten(argument) && *argument.alias_info() == *result.alias_info();
    });
    return stack.at(static_cast<size_t>(found - arguments.begin()));
}

} // namespace

c10::IValue mapTensors(const c10::IValue& value, const TensorChange& change) {
    if (value.isTensor()) {
        return value.toTensor().defined() ? change(value.toTensor()) : value;
    }
    if (!value.isTensorList() && !value.isOptionalTensorList()) {
        return value;
    }
    c10::impl::GenericList changed(value.toList().elementType());
    for (const c10::IValue& item : value.toListRef()) {
        changed.push_back(mapTensors(item, change));
    }
    return changed;
}

void resize(const Tensor& tensor, at::IntArrayRef sizes, at::IntArrayRef strides) {
    const auto offset = static_cast<size_t>(tensor.storage_offset());
    const size_t bytes = at::detail::computeStorageNbytes(sizes, strides, tensor.itemsize(), offset);
    const c10::Storage& storage = tensor.storage();
    if (bytes > storage.nbytes()) {
        c10::DataPtr larger = deviceAllocator()->allocate(bytes);
        if (storage.nbytes() > 0) {
            deviceAllocator()->copy_data(larger.get(), storage.data(), storage.nbytes());
        }
        storage.set_data_ptr_noswap(std::move(larger));
        storage.set_nbytes(bytes);
    }
    tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
}

void launchOperator(const c10::OperatorHandle& op, Stack* stack) {
    if (changesOnlyMetadata(op)) {
        op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
        return;
    }
    const Stack arguments = torch::jit::pop(*stack, op.schema().arguments().size());
    checkDevices(op, arguments);
    const uint64_t seed = drawSeed(op, arguments);
    const Rehearsal shapes = findShapes(op, arguments, seed);

    const std::vector<Tensor> given = tensorsIn(arguments);
    const std::vector<Tensor> afterCall = tensorsIn(shapes.arguments);
    for (size_t index = 0; index < given.size(); ++index) {
        if (given[index].sizes() != afterCall[index].sizes()) {
            resize(given[index], afterCall[index].sizes(), afterCall[index].strides());
        }
    }
    Stack results;
    for (size_t index = 0; index < shapes.results.size(); ++index) {
        const c10::Argument& result = op.schema().returns()[index];
        const auto allocate = [](const Tensor& shape) { return emptyOn(device, shape); };
        results.push_back(isWritten(result) ? returnedArgument(op, result, arguments)
                                            : mapTensors(shapes.results[index], allocate));
    }

    const auto onHost = [](const Tensor& tensor) {
        return tensor.is_cpu() ? copyOfHostTensor(tensor) : hostView(tensor);
    };
    currentQueue().launch([op, seed, inputs = mapStack(arguments, onHost), outputs = mapStack(results, onHost)] {
        const std::vector<Tensor> computed = tensorsIn(callOnHost(op, inputs, seed));
        const std::vector<Tensor> targets = tensorsIn(outputs);
        for (size_t index = 0; index < targets.size(); ++index) {
            if (targets[index].const_data_ptr() != computed[index].const_data_ptr()) {
                targets[index].copy_(computed[index]);
            }
        }
    });
    stack->insert(stack->end(), results.begin(), results.end());
}

} // namespace fake_gpu
