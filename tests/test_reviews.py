from cresceptron._results.reviews import apply_reviews, with_verdict
from cresceptron.geometry import Outline
from formats.made import detection, square

CUP, NUT = detection("cup", square(0, 0, 40), 0.9), detection("nut", square(100, 0, 40), 0.6)


def shown(detections, reviews):
    return [(finding.label, finding.verdict) for finding in apply_reviews(detections, reviews)]


def review(found, verdict, **correction):
    return with_verdict((), apply_reviews([found])[0], verdict, **correction)


def test_a_rejected_object_stays_out_though_a_rerun_moves_it_a_little():
    assert shown([detection("cup", square(2, 1, 41)), NUT], review(CUP, "rejected")) == [("nut", None)]


def test_rejecting_an_object_as_one_class_leaves_it_free_to_be_another():
    assert shown([detection("mug", square(0, 0, 40))], review(CUP, "rejected")) == [("mug", None)]


def test_an_accepted_object_keeps_its_outline_whatever_is_detected_now():
    reviews = review(NUT, "accepted")
    for now in ([], [detection("nut", square(103, 0, 40))], [detection("bolt", square(100, 0, 40))]):
        assert shown([*now, CUP], reviews) == [("cup", None), ("nut", "accepted")]
        assert apply_reviews(now, reviews)[0].outline is NUT.outline


def test_a_correction_replaces_its_detection_however_far_it_moves():
    outline = Outline.of(square(30, 30, 60))
    (finding,) = apply_reviews([CUP], review(CUP, "corrected", label="mug", outline=outline))
    assert (finding.label, finding.outline, finding.verdict) == ("mug", outline, "corrected")


def test_a_new_verdict_replaces_the_old():
    reviews = review(CUP, "accepted")
    reviews = with_verdict(reviews, apply_reviews([CUP], reviews)[0], "rejected")
    assert [each.verdict for each in reviews] == ["rejected"]


def test_rejecting_a_renamed_object_does_not_bring_back_its_detection():
    reviews = review(CUP, "corrected", label="mug")
    assert shown([CUP], with_verdict(reviews, apply_reviews([CUP], reviews)[0], "rejected")) == []


def test_a_review_does_not_hide_a_neighbor_that_overlaps_it():
    behind = detection("cup", square(10, 0, 40), 0.7)
    assert shown([CUP, behind], review(CUP, "accepted")) == [("cup", "accepted"), ("cup", None)]
