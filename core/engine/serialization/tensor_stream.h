#pragma once

// Tensors on their way to a file, as a stream of bytes. Only a few megabytes of them are in memory at a time, however
// large they are and however many ranks they come from.

#include "core/base/shape.h"
#include "core/engine/collectives/group.h"

#include <span>

namespace paceline {

/// How much of a stream is copied, sent or written at once.
constexpr int64_t streamChunkBytes = 4 << 20;

struct TensorInfo {
    std::string name;
    at::ScalarType type = at::kByte;
    Shape shape;

    [[nodiscard]] int64_t elementBytes() const { return static_cast<int64_t>(at::elementSize(type)); }
    [[nodiscard]] int64_t bytes() const { return elementCount(shape) * elementBytes(); }
};

/// The values of some tensors, one tensor after the other, each in row-major order.
struct TensorStream {
    /// The widest elements come first, which keeps every tensor in a file aligned. Names decide the rest of the order.
    std::vector<TensorInfo> tensors;
    /// Fills its argument with the next bytes.
    std::function<void(std::span<char>)> read;
};

/// The tensors may be on any device and have any strides. They must not change until the stream has been read.
TensorStream streamOf(const NamedTensors& tensors);

/// All ranks of `group` call this. Its first rank gets every rank's stream, in rank order. The others get nothing, and
/// return once the first has read all of theirs.
std::vector<TensorStream> gatherStreams(TensorStream own, const Group& group, const RankServices& services);

/// A tensor that is sharded along `dim`. That dimension has `blocks` equal blocks, and each shard has a part of each.
struct Sharding {
    int64_t dim = 0;
    int64_t blocks = 1;
};

/// Makes one stream of several. Tensors of the same name are shards, which are joined as `shardingOf` that name says.
TensorStream mergeStreams(std::vector<TensorStream> streams,
                          const std::function<Sharding(const std::string&)>& shardingOf = {});

} // namespace paceline
