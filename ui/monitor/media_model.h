#pragma once

#include "ui/figures/media_content.h"

#include <QAbstractTableModel>
#include <QCache>

namespace paceline {

/// A run's texts and images, with a column for each name and a row for each step.
///
/// A cell is read from its journal when it is first drawn, and only the previews of recently drawn cells are kept.
class MediaModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The height of an image in a cell.
    static constexpr int thumbnailPixels = 112;

    /// Which part of the media is shown.
    struct Filter {
        QString name = {}; ///< It is empty for all names.
        bool onlyFirstAndLatest = false;
    };

    MediaModel();

    /// If only later steps or further cells are new, the view keeps its selection and its scroll position.
    void display(const RunDirectory& run, std::vector<MediaSeries> media, const Filter& filter);

    /// The whole text or image. It is read anew each time.
    [[nodiscard]] MediaContent contentAt(const QModelIndex& index) const;
    /// Null if the name has nothing at that step.
    [[nodiscard]] const MediaPlace* placeAt(const QModelIndex& index) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    /// The display role has the start of a text, and the decoration role has a thumbnail.
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] MediaContent previewAt(const QModelIndex& index) const;

    std::optional<RunDirectory> run_;
    std::vector<MediaSeries> columns_;
    std::vector<qint64> steps_;
    mutable QCache<QString, MediaContent> previews_; ///< By place. The cost is in bytes.
};

} // namespace paceline
