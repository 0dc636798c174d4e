#pragma once

// The contents of a report, independent of its format. All texts are plain, so each format must escape them.

#include "ui/figures/tables.h"
#include "ui/pictures/picture.h"

#include <QJsonObject>

#include <variant>

namespace paceline {

/// Running text, a subheading or a block of code.
struct Paragraph {
    enum class Role : uint8_t { Plain, Muted, Heading, Code };

    QString text = {};
    Role role = Role::Plain;
};

/// A coloured box about a failure or a diagnosis.
struct Notice {
    QString tone = {}; ///< Either warning or danger.
    QString finding = {};
    QString remedy = {};
    QString log = {};       ///< The end of the failed rank's log.
    QString drawingId = {}; ///< The id of the drawing that shows the finding, if there is one.
};

/// A chart or a timeline.
struct Drawing {
    Picture picture = {};
    QJsonObject data = {}; ///< What an HTML report's script needs for tooltips and zooming. See drawing_data.h.
    QString id = {};       ///< The HTML id. It is set only if a Notice links here.
};

/// Charts that stand side by side where there is room.
struct ChartGrid {
    std::vector<Drawing> drawings;
};

/// Logged texts and images, with a column for each name and a row for each step.
struct MediaTable {
    /// A text of any number of lines, or else an image.
    struct Cell {
        QString text = {};
        QByteArray png = {};
        QSize shownSize = {}; ///< The image's size in CSS pixels, where its column has the room.
    };
    struct Row {
        QString step = {};
        std::vector<Cell> cells = {};
    };

    QStringList names = {};
    std::vector<Row> rows = {};
};

using Block = std::variant<Paragraph, Notice, QList<Tile>, Table, Drawing, ChartGrid, MediaTable>;

/// A titled part of a report, such as its charts.
struct Section {
    QString id = {}; ///< The HTML id, which the page's navigation links to.
    QString title = {};
    std::vector<Block> blocks = {};
};

/// A whole report.
struct Document {
    Q_DECLARE_TR_FUNCTIONS(paceline::Document)

public:
    QString title;
    StageBadge stage; ///< It is empty in a comparison of several runs, and so is the subtitle.
    QString subtitle;
    std::vector<Section> sections;
    QString footer;
};

/// A limit on some part of a report, such as the rows of a table. It tightens as the report has to shrink.
struct SizeLimit {
    int full = 0;           ///< The limit of a report that needn't shrink.
    int fullUntilLevel = 0; ///< The last shrink level at which the limit is `full`. Each further level halves it.
    int minimum = 0;
};

/// The sizes of a format's drawings, and how much detail a report may have.
struct ReportSizing {
    QSizeF chartSize = {};
    double pageWidth = 0;     ///< In CSS pixels, without the margins.
    bool interactive = false; ///< The drawings carry data for a script.
    /// It starts at 0, and is raised until the report is small enough. Each level roughly halves what a report holds.
    int shrinkLevel = 0;

    /// The value of a limit at the current shrink level.
    [[nodiscard]] int allowed(const SizeLimit& limit) const {
        const int halvings = std::max(0, shrinkLevel - limit.fullUntilLevel);
        return std::max(limit.minimum, limit.full >> halvings);
    }
};

} // namespace paceline
