"""The network at work on photos: attention, confidence and segmentation."""
