import streamlit as st

from pca_workbench.server import apologise, lifespan, main

app = st.App(main, lifespan=lifespan, on_script_error=apologise)
