- name: a bot's draft is compared down to its slots
  covers: [supplement AWS::Lex::Bot]
  resources:
    Bot:
      type: AWS::Lex::Bot
      id: BOT1234567
      live: {Name: shop}
      declared:
        Name: shop
        BotLocales:
          - LocaleId: en_US
            NluConfidenceThreshold: 0.4
            CustomVocabulary: {CustomVocabularyItems: [{Phrase: tulip}]}
            GenerativeAISettings: {RuntimeSettings: {NluImprovementSpecification: {Enabled: true}}}
            SlotTypes:
              - Name: Flower
                SlotTypeValues: [{SampleValue: {Value: rose}}]
                ValueSelectionSetting: {ResolutionStrategy: TOP_RESOLUTION}
            Intents:
              - Name: Order
                SampleUtterances: [{Utterance: I want flowers}]
                SlotPriorities: [{Priority: 1, SlotName: Kind}, {Priority: 2, SlotName: Card}]
                FulfillmentCodeHook:
                  Enabled: true
                  FulfillmentUpdatesSpecification:
                    Active: true
                    StartResponse: {DelayInSeconds: 2, MessageGroups: &said [{Message: {PlainTextMessage: {Value: Well}}}]}
                IntentClosingSetting:
                  IsActive: true
                  ClosingResponse: {MessageGroupsList: *said}
                  NextStep:
                    SessionAttributes: [{Key: active, Value: done}]
                    Intent: {Slots: [{SlotName: Kind, SlotValueOverride: {Value: {InterpretedValue: rose}}}]}
                Slots:
                  - Name: Kind
                    SlotTypeName: Flower
                    ValueElicitationSetting: {SlotConstraint: Required, PromptSpecification: {MaxRetries: 1, MessageGroupsList: *said}}
                  - Name: Card
                    SlotTypeName: AMAZON.Number
                    ObfuscationSetting: {ObfuscationSettingType: DefaultObfuscation}
                    ValueElicitationSetting: {SlotConstraint: Optional}
  empty: [lexv2-models:ListSlots]
  answers:
    - {call: lexv2-models:ListBotLocales, output: {botLocaleSummaries: [{localeId: en_US}]}}
    - call: lexv2-models:DescribeBotLocale
      output:
        localeId: en_US
        botLocaleStatus: Built
        nluIntentConfidenceThreshold: 0.4
        generativeAISettings: {runtimeSettings: {nluImprovement: {enabled: true}}}
    - {call: lexv2-models:ListCustomVocabularyItems, output: {customVocabularyItems: [{itemId: I1, phrase: tulip, weight: 1}]}}
    - {call: lexv2-models:ListSlotTypes, output: {slotTypeSummaries: [{slotTypeId: TYPE000001}]}}
    - call: lexv2-models:DescribeSlotType
      output:
        slotTypeId: TYPE000001
        slotTypeName: Flower
        slotTypeValues: [{sampleValue: {value: rose}}]
        valueSelectionSetting: {resolutionStrategy: TopResolution}
    - {call: lexv2-models:ListIntents, pages: [{intentSummaries: [{intentId: FALLBCKINT}]}, {intentSummaries: [{intentId: ORDER00001}]}]}
    - call: lexv2-models:DescribeIntent
      containing: FALLBCKINT
      output:
        intentId: FALLBCKINT
        intentName: FallbackIntent
        parentIntentSignature: AMAZON.FallbackIntent
        description: Default intent when no other intent matches
        initialResponseSetting: &initial
          nextStep: {dialogAction: {type: InvokeDialogCodeHook}, intent: {}}
          codeHook:
            active: true
            enableCodeHookInvocation: true
            postCodeHookSpecification: {successNextStep: &end {dialogAction: {type: EndConversation}}, failureNextStep: *end}
    - call: lexv2-models:DescribeIntent
      output: &order
        intentId: ORDER00001
        intentName: Order
        initialResponseSetting: *initial
        sampleUtterances: [{utterance: I want flowers}]
        slotPriorities: [{priority: 2, slotId: CARD000001}, {priority: 1, slotId: KIND000001}]
        fulfillmentCodeHook:
          enabled: true
          active: true
          fulfillmentUpdatesSpecification:
            active: true
            startResponse: {delayInSeconds: 2, messageGroups: &groups [{message: {plainTextMessage: {value: Well}}}]}
        intentClosingSetting:
          active: true
          closingResponse: {messageGroups: *groups, allowInterrupt: true}
          nextStep: {sessionAttributes: {active: done}, intent: {slots: {Kind: {value: {interpretedValue: rose}}}}}
    - {call: lexv2-models:ListSlots, containing: ORDER00001, output: {slotSummaries: [{slotId: CARD000001}, {slotId: KIND000001}]}}
    - call: lexv2-models:DescribeSlot
      containing: KIND000001
      output:
        slotId: KIND000001
        slotName: Kind
        slotTypeId: TYPE000001
        valueElicitationSetting:
          slotConstraint: Required
          promptSpecification:
            maxRetries: 1
            messageGroups: *groups
            allowInterrupt: true
            messageSelectionStrategy: Random
            promptAttemptsSpecification: {Initial: {allowInterrupt: true, textInputSpecification: {startTimeoutMs: 30000}}}
    - call: lexv2-models:DescribeSlot
      output: &card
        slotId: CARD000001
        slotName: Card
        slotTypeId: AMAZON.Number
        obfuscationSetting: {obfuscationSettingType: DefaultObfuscation}
        valueElicitationSetting: {slotConstraint: Optional}
  steps:
    - expect: []
    - answers:
        - {call: lexv2-models:DescribeIntent, containing: ORDER00001, output: {<<: *order, sampleUtterances: [{utterance: Hello}]}}
        - {call: lexv2-models:DescribeSlot, containing: CARD000001, output: {<<: *card, obfuscationSetting: {obfuscationSettingType: None}}}
        - {call: lexv2-models:ListCustomVocabularyItems, error: ResourceNotFoundException, status: 404}
      expect:
        - declared Bot.BotLocales.0.CustomVocabulary.CustomVocabularyItems
        - declared Bot.BotLocales.0.Intents.0.SampleUtterances.0.Utterance
        - declared Bot.BotLocales.0.Intents.0.Slots.1.ObfuscationSetting.ObfuscationSettingType
    - name: locales that came from a file are not undeclared
      resources: {Bot: {declared: {Name: shop, BotFileS3Location: {S3Bucket: bots, S3ObjectKey: shop.zip}}}}
      expect: []

- name: revert replaces each changed part of a draft, and builds it
  covers: [writer AWS::Lex::Bot BotLocales.*.Description]
  resources:
    Bot:
      type: AWS::Lex::Bot
      id: BOT1234567
      live: {Name: shop}
      declared:
        Name: shop
        AutoBuildBotLocales: true
        BotLocales:
          - LocaleId: en_US
            NluConfidenceThreshold: 0.4
            VoiceSettings: {VoiceId: Ivy}
            SlotTypes: [{Name: Flower, SlotTypeValues: [{SampleValue: {Value: rose}}], ValueSelectionSetting: {ResolutionStrategy: TOP_RESOLUTION}}]
            Intents:
              - Name: Order
                SampleUtterances: [{Utterance: I want flowers}]
                SlotPriorities: [{Priority: 1, SlotName: Kind}]
                Slots: [{Name: Kind, SlotTypeName: Flower, ValueElicitationSetting: {SlotConstraint: Required}}]
  empty: [lexv2-models:ListCustomVocabularyItems]
  answers:
    - {call: lexv2-models:ListBotLocales, output: {botLocaleSummaries: [{localeId: en_US}]}}
    - {call: lexv2-models:ListSlotTypes, output: {slotTypeSummaries: [&flowerType {slotTypeId: TYPE123456, slotTypeName: Flower}]}}
    - {call: lexv2-models:ListIntents, output: {intentSummaries: [&orderIntent {intentId: INTENT1234, intentName: Order}]}}
    - {call: lexv2-models:ListSlots, output: {slotSummaries: [&kindSlot {slotId: SLOT123456, slotName: Kind}]}}
  steps:
    - answers:
        - &rightLocale
          call: lexv2-models:DescribeBotLocale
          output: &draftLocale {localeId: en_US, nluIntentConfidenceThreshold: 0.4, voiceSettings: {voiceId: Ivy}}
        - &rightType
          call: lexv2-models:DescribeSlotType
          output: &draftType
            {<<: *flowerType, localeId: en_US, slotTypeValues: [{sampleValue: {value: rose}}], valueSelectionSetting: {resolutionStrategy: TopResolution}}
        - &rightIntent
          call: lexv2-models:DescribeIntent
          output: &draftIntent
            {<<: *orderIntent, localeId: en_US, sampleUtterances: [{utterance: I want flowers}], slotPriorities: [{priority: 1, slotId: SLOT123456}]}
        - &rightSlot
          call: lexv2-models:DescribeSlot
          output: &draftSlot
            {<<: *kindSlot, localeId: en_US, intentId: INTENT1234, slotTypeId: TYPE123456, valueElicitationSetting: {slotConstraint: Required}}
      expect: []
    - answers:
        - {call: lexv2-models:DescribeBotLocale, output: {<<: *draftLocale, nluIntentConfidenceThreshold: 0.9}}
        - {call: lexv2-models:DescribeSlotType, output: {<<: *draftType, valueSelectionSetting: {resolutionStrategy: OriginalValue}}}
        - {call: lexv2-models:DescribeIntent, output: {<<: *draftIntent, sampleUtterances: [{utterance: Hello}]}}
        - {call: lexv2-models:DescribeSlot, output: {<<: *draftSlot, valueElicitationSetting: {slotConstraint: Optional}}}
      expect:
        - declared Bot.BotLocales.0.NluConfidenceThreshold
        - declared Bot.BotLocales.0.SlotTypes.0.ValueSelectionSetting.ResolutionStrategy
        - declared Bot.BotLocales.0.Intents.0.SampleUtterances.0.Utterance
        - declared Bot.BotLocales.0.Intents.0.Slots.0.ValueElicitationSetting.SlotConstraint
    - answers:
        - {call: lexv2-models:UpdateBotLocale, input: *draftLocale, output: {}}
        - {call: lexv2-models:UpdateSlotType, input: *draftType, output: {}}
        - {call: lexv2-models:UpdateIntent, input: *draftIntent, output: {}}
        - {call: lexv2-models:UpdateSlot, input: *draftSlot, output: {}}
        - {call: lexv2-models:BuildBotLocale, input: {botId: BOT1234567, botVersion: DRAFT, localeId: en_US}, output: {}}
        - {call: lexv2-models:UpdateBotLocale, error: ValidationException}
        - {call: lexv2-models:UpdateSlotType, error: ValidationException}
        - {call: lexv2-models:UpdateIntent, error: ValidationException}
        - {call: lexv2-models:UpdateSlot, error: ValidationException}
        - {call: lexv2-models:BuildBotLocale, error: ValidationException}
      revert: true
    - {answers: [*rightLocale, *rightType, *rightIntent, *rightSlot], expect: []}
