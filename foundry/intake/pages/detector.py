"""PP-OCR's text detector, as rapidocr bundles it."""

from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime

from foundry.intake.ink import Grey

MODEL = "rapidocr/models/PP-OCRv6_det_small.onnx"
STRIDE = 32  # the network takes sides that are multiples of this


@cache
def _detector() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep the largest page's memory for good
    return onnxruntime.InferenceSession(str(distribution("rapidocr").locate_file(MODEL)), options)


def text_map(rgb: Grey) -> Grey:
    """(H, W) floats: the chance that each pixel of (H, W, 3) lies in the middle band of a line of text."""
    height, width = rgb.shape[:2]
    padded = cv2.copyMakeBorder(rgb, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
    planes = padded.transpose(2, 0, 1)[None, ::-1].astype(np.float32) / 127.5 - 1
    return np.asarray(_detector().run(None, {"x": planes})[0][0, 0, :height, :width])
