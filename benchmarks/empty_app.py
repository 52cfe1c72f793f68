"""The least that a Streamlit app with an upload can be: the floor for start-up."""

import streamlit as st

st.file_uploader("CSV")
