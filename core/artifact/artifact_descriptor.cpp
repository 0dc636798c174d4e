#include "core/artifact/artifact_descriptor.h"

#include "core/support/json_codec.h"

namespace paceline {

QJsonObject ArtifactDescriptor::summaryJson() const {
    QJsonObject json = isEmpty() ? QJsonObject() : toJson(*this);
    json.insert("chunks", chunks.size());
    json.remove("tensors");
    json.remove("metadata");
    return json;
}

} // namespace paceline
