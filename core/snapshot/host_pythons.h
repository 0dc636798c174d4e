#pragma once

// What follows for all ranks from the hosts' interpreters. `facts` has what each host reported.

#include "core/runs/state/run_state.h"

namespace paceline {

/// By its name, the place in the snapshot of each module that any host has installed. This machine's word counts most.
QJsonObject projectModulesOf(const QJsonArray& facts);

/// Python 3.11 changed its hash function, so under one seed a set of strings has one order before it and one since.
std::optional<Incident> stringHashesDiffer(const QJsonArray& facts);

} // namespace paceline
