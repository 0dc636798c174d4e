#include "core/engine/step/buffer_backup.h"

#include "core/engine/collectives/gather.h"

namespace paceline {
namespace {

constexpr size_t largeBufferBytes = 256 << 10;

} // namespace

BufferBackup::BufferBackup(const Workload& workload) : workload_(workload), hasBuffers_(!workload.buffers().empty()) {}

void BufferBackup::findConstants(const NamedTensors& buffers) {
    for (const auto& [name, buffer] : buffers) {
        if (calls_ == 0 && buffer.nbytes() >= largeBufferBytes) {
            constants_[name] = checksumOf({{name, buffer}});
        } else if (constants_.contains(name) && constants_[name] != checksumOf({{name, buffer}})) {
            constants_.erase(name);
        }
    }
}

void BufferBackup::take(const Tensor& frozen) {
    if (!hasBuffers_) {
        return;
    }
    const NamedTensors buffers = workload_.buffers();
    if (calls_ < 2) {
        findConstants(buffers);
    }
    ++calls_;
    std::vector<Tensor> rows;
    for (const auto& [name, buffer] : buffers) {
        if (!constants_.contains(name) && buffer.numel() > 0) {
            rows.push_back(buffer.to(frozen.device()).contiguous().view({-1}).view(at::kByte));
        }
    }
    if (rows.empty()) {
        return;
    }
    const Tensor bytes = at::cat(rows);
    const bool fits = copy_.defined() && copy_.numel() == bytes.numel();
    copy_ = fits ? at::where(frozen != 0, copy_, bytes) : bytes;
}

void BufferBackup::restore() const {
    if (!copy_.defined()) {
        return;
    }
    NamedTensors buffers = workload_.buffers();
    std::erase_if(buffers,
                  [this](const auto& entry) { return constants_.contains(entry.first) || entry.second.numel() == 0; });
    std::vector<int64_t> sizes;
    for (const auto& [name, buffer] : buffers) {
        sizes.push_back(static_cast<int64_t>(buffer.nbytes()));
    }
    if (std::accumulate(sizes.begin(), sizes.end(), int64_t{0}) != copy_.numel()) {
        return; // The step has given a buffer another size.
    }
    const std::vector<Tensor> parts = copy_.split_with_sizes(sizes);
    auto part = parts.begin();
    for (const auto& [name, buffer] : buffers) {
        buffer.copy_((part++)->clone().view(buffer.scalar_type()).view(buffer.sizes()));
    }
}

} // namespace paceline
