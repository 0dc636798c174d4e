#pragma once

// What a report says, in its order. Each format lays it out in its own way. All of it is plain text.

#include "ui/figures/tables.h"
#include "ui/pictures/picture.h"

#include <QJsonObject>

#include <variant>

namespace paceline {

struct Paragraph {
    enum class Role : uint8_t { Plain, Muted, Heading, Code };

    QString text;
    Role role = Role::Plain;
};

/// A failure or a diagnosis.
struct Notice {
    QString tone; ///< warning or danger.
    QString finding;
    QString remedy = {};
    QString log = {};
    QString anchor = {}; ///< Of the drawing that shows it, if one does.
};

struct Drawing {
    Picture picture;
    QJsonObject data = {}; ///< For a page's script, which hovers and zooms.
    QString anchor = {};
};

/// Charts that stand side by side where there is room.
struct ChartGrid {
    std::vector<Drawing> drawings;
};

using Block = std::variant<Paragraph, Notice, QList<Tile>, Table, Drawing, ChartGrid>;

struct Section {
    QString anchor;
    QString title;
    std::vector<Block> blocks = {};
};

struct Document {
    Q_DECLARE_TR_FUNCTIONS(paceline::Document)

public:
    QString title;
    QString state; ///< Empty for a comparison.
    QString tone;
    QString subtitle;
    std::vector<Section> sections;
    QString footer;
};

/// A format's measures, and how much a document holds.
struct Measures {
    QSizeF chart;
    double width = 0;
    bool interactive = false;
    /// From 0. Each step roughly halves what a document may hold.
    int thrift = 0;

    /// `full`, halved for each step of thrift beyond `spared`, down to `least`.
    [[nodiscard]] int allow(int full, int spared, int least) const {
        return std::max(least, full >> std::max(0, thrift - spared));
    }
};

} // namespace paceline
