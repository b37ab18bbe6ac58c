from webapp.evaluation import documents, services


def test_a_model_is_measured_with_its_encoder(train):
    model = train(epochs=3)
    served = services.run_here(services.request_evaluation()).results
    assert served["encoders"] == [model.encoder]
    assert served["counts"]["encoded"] > 0
    assert served["overall"]["top1"]["value"] == model.card["encoder"]["scores"]["combined"]["top1"]
    assert model.encoder.encode() in documents.model_card(model).content
