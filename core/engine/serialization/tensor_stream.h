#pragma once

// Tensors on their way into a checkpoint, as a stream of bytes. Each rank streams its own tensors, and the rank that
// writes the file merges those streams. Only a few megabytes are in memory at a time, however large the tensors are and
// however many ranks they come from.

#include "core/base/shape.h"
#include "core/engine/collectives/group.h"

#include <span>

namespace paceline {

/// How much of a stream is copied, sent or written at once.
///
/// Each stream reuses one buffer for its blocks. glibc often cannot put an aligned tensor where one of the
/// same size was just freed, so a new tensor for each block would grow the heap by dozens of blocks.
constexpr int64_t streamBlockBytes = 4 << 20;

/// A tensor without its values.
struct TensorInfo {
    std::string name;
    at::ScalarType type = at::kByte;
    Shape shape;

    [[nodiscard]] int64_t elementBytes() const { return static_cast<int64_t>(at::elementSize(type)); }
    [[nodiscard]] int64_t bytes() const { return elementCount(shape) * elementBytes(); }
};

/// The values of some tensors, one tensor after the other, each in row-major order. It can be read only once.
struct TensorStream {
    /// The widest elements come first, which keeps every tensor in a file aligned. Names decide the rest of the order.
    std::vector<TensorInfo> tensors;
    /// Fills its argument with the next bytes.
    std::function<void(std::span<char>)> read;
};

int64_t streamBytes(const std::vector<TensorInfo>& tensors);

/// Reads a whole stream, and returns one that has the same bytes in host memory.
TensorStream copyIntoMemory(const TensorStream& stream, const std::function<void()>& afterBlock);

/// The tensors may be on any device and have any strides. They must not change until the stream has been read.
TensorStream streamTensors(const NamedTensors& tensors);

/// A gather to the group's rank 0, which all ranks of `group` must call. Rank 0 gets every rank's stream, in rank
/// order, and receives their bytes as it reads them. Any other rank gets an empty list, once rank 0 has read all of its
/// stream.
std::vector<TensorStream> gatherStreams(TensorStream localStream, const Group& group, const RankServices& services);

/// How a tensor is sharded. Its dimension `dim` consists of `blocks` equal blocks, such as the query, key and value of
/// a fused projection, and every shard holds an equal part of each block.
struct Sharding {
    int64_t dim = 0;
    int64_t blocks = 1;
};

/// Makes one stream of several. Tensors of the same name are the shards of one tensor. They are concatenated in the
/// order of the streams, in the way that `shardingOf` gives for that name.
TensorStream mergeStreams(std::vector<TensorStream> streams,
                          const std::function<Sharding(const std::string&)>& shardingOf = {});

} // namespace paceline
