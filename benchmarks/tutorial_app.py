"""The PCA dashboard that a tutorial teaches, as the yardstick."""

from pathlib import Path

import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


@st.cache_data
def load(file):
    return pd.read_csv(file)


@st.cache_data
def fit(numbers):
    return PCA().fit_transform(StandardScaler().fit_transform(numbers))


file = st.file_uploader("CSV", key="upload-0")
if not file and "sample" not in st.query_params:
    st.stop()
samples = Path(__file__).parents[1] / "sample_data"
data = load(file or str(samples / f"{st.query_params['sample']}.csv")).dropna()
scores = fit(data.select_dtypes("number"))
names = [f"PC{at + 1}" for at in range(scores.shape[1])]
x, y = st.selectbox("x", names, key="x-en"), st.selectbox("y", names, 1, key="y-en")
colour = data.select_dtypes(exclude="number").iloc[:, -1].to_numpy()
st.plotly_chart(px.scatter(pd.DataFrame(scores, columns=names), x=x, y=y, color=colour))
