#pragma once

// Has one machine download a pretrained model from the Hugging Face Hub, or find it in its cache.

#include "core/hosts/provisioning.h"

namespace paceline {

constexpr const char* hubTokenVariable = "HF_TOKEN";
constexpr const char* hubEndpointVariable = "HF_ENDPOINT";

/// Asks for the files of the settings' model, at the revision that they name.
ModelQuery modelQueryOf(const FineTuneSettings& settings, ModelPart part);

/// Asks the hub from one machine. Once the hub has failed that machine, it isn't waited for again.
///
/// A method returns nothing if another machine or a cache may still have the model. It throws any other Failure.
class HubClient {
public:
    /// An SSH host, for which `isRemote` is set, is lent this machine's login for each download.
    HubClient(Agent& agent, Interpreter interpreter, bool isRemote, OnActivity onActivity);

    std::optional<ModelFiles> download(const ModelQuery& query);
    std::optional<ModelFiles> findInCache(const ModelQuery& query);
    std::optional<ModelFiles> downloadOrFindInCache(const ModelQuery& query);

    /// Why a download has returned nothing.
    [[nodiscard]] const Message& refusal() const { return refusal_; }
    /// Whether the hub gave no answer at all, as opposed to one such as "there is no such model".
    [[nodiscard]] bool foundNoHub() const { return refusal_.code == "hub_unreachable"; }

private:
    Agent& agent_;
    Interpreter interpreter_;
    bool isRemote_;
    OnActivity onActivity_;
    Message refusal_; ///< It has no code until a download has failed.
};

} // namespace paceline
