#pragma once

// The types that YAML gives to scalars, which count in workload_config alone, and how JSON carries them.
//
// JSON has no infinity, no NaN and no key but text. There, these are texts that begin with YAML's tag: "!!int 0" as a
// key, or "!!float .inf". paceline/rank/workload/config.py reads them.

#include <QString>

#include <optional>

namespace paceline {

/// The key below which scalars have YAML's types.
inline const QString workloadConfigKey = "workload_config";

struct TypedScalar {
    QString tag;  ///< int, float, bool or null.
    QString text; ///< The same for all spellings of a value.

    /// What `text` is without quotes. Empty if it is text.
    static std::optional<TypedScalar> of(const QString& text);

    bool operator==(const TypedScalar&) const = default;
};

/// What a text such as "!!int 0" stands for, as YAML writes it. Empty for any other text.
std::optional<QString> untaggedScalar(const QString& text);

/// JSON with its tagged texts written as YAML writes them, for people to read.
QString withoutTags(QString json);

} // namespace paceline
